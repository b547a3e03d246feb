// A stand-in for Telegraf 1.33 and later, which no package here offers. It follows the source of inputs.mqtt_consumer and
// outputs.influxdb_v2 in when it acknowledges a message, and reads its numbers from a real settings file. It does not parse lines.
import net from "node:net";
import { gzipSync } from "node:zlib";

const text = (value) => Buffer.concat([Buffer.from([0, value.length]), Buffer.from(value)]);
const packet = (type, ...parts) => Buffer.concat([Buffer.from([type, Buffer.concat(parts).length]), ...parts]);

/** Splits MQTT packets off the stream. */
async function* packets(socket) {
  let held = Buffer.alloc(0);
  for await (const bytes of socket) {
    held = Buffer.concat([held, bytes]);
    for (;;) {
      let [start, length] = [1, 0];
      do length += (held[start] & 127) * 128 ** (start - 1);
      while (held[start++] > 127);
      if (held.length < start + length) break;
      yield { type: held[0] >> 4, body: held.subarray(start, start + length) };
      held = held.subarray(start + length);
    }
  }
}

export async function telegraf(t, settings, brokerPort, url) {
  const number = (key, otherwise) => Number(settings.match(`\\n *${key} = "?(\\d+)`)?.[1] ?? otherwise);
  const [batchSize, mostUndelivered] = [number("metric_batch_size", 1000), number("max_undelivered_messages", 1000)];
  const agent = settings.match(/\n *user_agent = "(.*)"/)?.[1] ?? "Telegraf/1.34.0 Go/1.24.0";
  const seen = { flushes: 0, acknowledged: 0, rejected: 0 };
  const buffer = [];
  const socket = net.connect(brokerPort, "127.0.0.1");
  let flushing;

  async function write() {
    while (buffer.length) {
      const batch = buffer.slice(0, batchSize);
      const request = { method: "POST", body: gzipSync(batch.map(({ line }) => line).join("\n")), headers: { "Content-Encoding": "gzip", "User-Agent": agent } };
      const { status } = await fetch(`${url}api/v2/write?org=limno&bucket=water`, request).catch(() => ({ status: 503 }));
      if (status >= 500 || [401, 403, 429].includes(status)) return;
      buffer.splice(0, batch.length);
      // A rejected message is never acknowledged.
      if (status < 300) socket.write(Buffer.concat(batch.map(({ id }) => packet(0x40, id))));
      seen[status < 300 ? "acknowledged" : "rejected"] += batch.length;
      seen.flushes++;
    }
  }
  const flush = () => (flushing ??= write().finally(() => (flushing = undefined)));
  const timer = setInterval(flush, 1000 * number("flush_interval", 10));
  t.after(() => (clearInterval(timer), socket.destroy()));

  // MQTT 3.1.1, in a persistent session, at QoS 1.
  socket.write(packet(0x10, text("MQTT"), Buffer.from([4, 0, 0, 60]), text("telegraf")));
  socket.write(packet(0x82, Buffer.from([0, 1]), text("water/#"), Buffer.from([1])));
  const subscribed = Promise.withResolvers();
  (async () => {
    for await (const { type, body } of packets(socket)) {
      if (type === 9) subscribed.resolve(seen);
      if (type !== 3) continue;
      const id = 2 + body.readUInt16BE(0);
      buffer.push({ id: body.subarray(id, id + 2), line: body.subarray(id + 2).toString() });
      if (buffer.length >= Math.min(batchSize, mostUndelivered)) await flush();
    }
  })().catch(subscribed.reject);
  return subscribed.promise;
}
