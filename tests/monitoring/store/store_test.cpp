#include <algorithm>

#include "core/error.hpp"
#include "core/random.hpp"
#include "core/text.hpp"
#include "model/model_file.hpp"
#include "monitor/log_commands.hpp"
#include "monitor/outbox.hpp"
#include "predict/predict_classes.hpp"
#include "support/station.hpp"
#include "training/fit_classes.hpp"

namespace limno {
namespace {

struct Line {
  std::string field;
  Time second = 0;
  double value = 0;
};

/// Simulated sensors that spike, stick, break and pause.
std::vector<Line> rough_lines(Random& random) {
  std::vector<Line> lines;
  for (const char* field : {"do", "ph"}) {
    double level = 7;
    Time second = 1'700'000'000;
    for (int i = 0; i < 70; ++i) {
      second +=
          std::to_array<Time>({600, 600, 600, 1200, 7200, 7200, 18'000, 30'000}).at(random.below(i % 20 == 0 ? 8 : 7));
      if (random.below(5) == 0) level = 2 + static_cast<double>(random.below(8));
      lines.push_back({field, second,
                       std::to_array<double>({level + 5, -5, level}).at(std::min<std::size_t>(2, random.below(16)))});
    }
  }
  return lines;
}

std::string exported(const Path& store, const ReadingsQuery& query = {}) {
  Folder folder;
  export_store(store, query, folder / "out.csv");
  return folder.read("out.csv");
}

}  // namespace

TEST_CASE("readings in any order and any batches end with the flags that check gives", "[store]") {
  for (Seed seed = 0; seed < 25; ++seed) {
    INFO(seed);
    Random random(seed);
    std::vector<Line> lines = rough_lines(random);
    std::map<Time, std::array<std::string, 2>> rows;
    for (const Line& line : lines) rows[line.second].at(line.field == "ph" ? 1 : 0) = fmt::format("{}", line.value);
    std::string csv = "time,do,ph\n";
    for (const auto& [second, cells] : rows) csv += fmt::format("{},{},{}\n", second, cells[0], cells[1]);
    TestMonitor monitor;
    check_log(monitor.folder.write("log.csv", csv), {}, {}, monitor.folder / "checked.csv");
    for (std::size_t i = lines.size(); i > 1 && seed > 0; --i) std::swap(lines[i - 1], lines[random.below(i)]);
    std::string batch;
    for (const Line& line : lines) {
      batch += fmt::format("w,station=a {}={} {}\n", line.field, line.value, line.second);
      if (random.below(1 + seed % 5) == 0) monitor.post(std::exchange(batch, ""));
    }
    monitor.post(batch);
    const Table live = table_from(exported(monitor->path()));
    const Table checked = read_table(monitor.folder / "checked.csv");
    REQUIRE(live.records.size() == checked.records.size());
    for (std::size_t r = 0; r < live.records.size(); ++r) {
      for (const char* header : {"time", "do", "do_flag", "ph", "ph_flag"})
        REQUIRE(cell(live, r, header) == cell(checked, r, header));
    }
  }
}

TEST_CASE("a series in seconds and in nanoseconds gets the same flags", "[store]") {
  std::array<TestMonitor, 2> monitors;
  for (const auto& [second, value] : {std::pair(0, 8.0), {600, 8.1}, {1200, 5.0}, {1800, 5.1}}) {
    monitors[0]->receive(parse_line_protocol(fmt::format("w,station=a do={} {}", value, 1'700'000'000 + second),
                                             {.precision = one_second}));
    monitors[1]->receive(parse_line_protocol(
        fmt::format("w,station=a do={} {}000000000", value, 1'700'000'000 + second), {.precision = 1}));
  }
  CHECK(exported(monitors[0]->path()) == exported(monitors[1]->path()));
  CHECK(monitors[0].readings().at(2).values[0].quality == Quality::suspect);
}

TEST_CASE("a repeat is stored once, a whole number is a number, and a stored value never changes", "[store]") {
  TestMonitor monitor;
  CHECK(monitor.send(0, "do=8i").stored == 1);
  CHECK(monitor.send(1, "do=8.1").stored == 1);
  CHECK(monitor.send(0, "do=8.0").repeats == 1);
  const IngestResult ingested = monitor.send(0, "do=3,tp=0.25");
  CHECK_THAT(ingested.refusals.first.at(0).reason, ContainsSubstring("is 8 already"));
  const std::vector<StoredReading> readings = monitor.readings();
  REQUIRE(readings.size() == 2);
  CHECK(readings[0].values[0].number == 8);
  CHECK(readings[0].grade == 4);
}

TEST_CASE("a failed value keeps its number and sets no grade, by each station's standard", "[store]") {
  TestMonitor monitor("[stations.lake]\nstandard = \"gb3838-lake\"");
  monitor.send(0, "ph=7,do=8,codmn=1,nh3n=0.1,tp=0.08", "lake");
  monitor.send(0, "ph=7,do=-3,codmn=1,nh3n=0.1,tp=0.08", "river");
  const std::vector<StoredReading> readings = monitor.readings();
  CHECK(readings.at(0).grade == 4);
  CHECK(readings.at(1).grade == 2);
  CHECK(readings.at(1).qualifier == Qualifier::at_best);
  CHECK(readings.at(1).values[1].number == -3);
}

TEST_CASE("means over an interval leave out failed values, and are graded afresh", "[store]") {
  TestMonitor monitor;
  for (const auto& [minute, value] : {std::pair(0, 6.4), {20, 99.0}, {40, 5.0}, {60, 5.1}})
    monitor.send(minute, fmt::format("do={}", value));
  const std::vector<StoredReading> means = monitor.readings({.interval = one_hour});
  REQUIRE(means.size() == 2);
  CHECK(means[0].time == monitor.at(0));
  CHECK_THAT(means[0].values[0].number, near(5.7));
  CHECK(means[0].grade == 3);
}

TEST_CASE("a fitted model gives each reading the class and probabilities that predict does", "[store]") {
  TestMonitor monitor;
  std::string csv = "do,ph,state\n";
  Random random(1);
  for (int row = 0; row < 200; ++row) {
    const double oxygen = 2 + 8 * random.uniform();
    csv += fmt::format("{},{},{}\n", oxygen, 7 + random.uniform(), oxygen < 5 ? "poor" : "good");
  }
  const Table past = table_from(csv);
  const ClassFit fit = fit_classes(past, Columns(past), {.target = "state", .recipe = "logistic"});
  monitor.folder.write("model.json", to_json(fit.classifier));
  monitor.restart("model = \"model.json\"");
  monitor.send(0, "do=4.2,ph=7.5");
  const Table row = table_from("do,ph\n4.2,7.5\n");
  const StoredReading reading = monitor.readings().at(0);
  CHECK(reading.predicted == "poor");
  CHECK_THAT(
      nlohmann::json::parse(reading.probabilities)["poor"].get<double>(),
      WithinAbs(number(predict_classes(fit.classifier, row, Columns(row), "", {}, {}).table, 0, "p_poor"), 1e-4));
}

TEST_CASE("retention is off unless it is set, and then deletes only what is older", "[store]") {
  TestMonitor monitor;
  for (const Time day : {0, 5, 9}) monitor.send(day * 1440, "ph=7");
  monitor->expire(monitor.at(1'000'000));
  CHECK(monitor.readings().size() == 3);
  monitor.restart("retention = \"7d\"");
  monitor->expire(monitor.at(14'400));
  CHECK(monitor.readings().size() == 2);
  CHECK_THROWS_WITH(monitor.restart("retention = \"6m\""), ContainsSubstring("six minutes"));
  CHECK_THROWS_WITH(monitor.restart("retension = \"7d\""), ContainsSubstring("line 1"));
}

TEST_CASE("retention keeps what is not yet forwarded, and a batch that is sent again is the same", "[store]") {
  TestMonitor monitor("retention = \"1d\"\n[forward]\nurl = \"http://127.0.0.1/write?db=water\"");
  for (const Time minute : {0, 1}) monitor.send(minute, "ph=7");
  monitor->expire(monitor.at(100'000));
  CHECK(monitor.readings().size() == 2);
  const std::string lines = Outbox(*monitor).next(monitor.at(2)).lines;
  monitor.send(2, "ph=7");
  monitor->expire(monitor.at(100'000));
  CHECK(monitor.readings().size() == 1);
  CHECK(Outbox(*monitor).next(monitor.at(3)).lines == lines);
}

TEST_CASE("a series gives back every bit of what it was given, in any order, either way round", "[store]") {
  Folder folder;
  Store store(folder / "water.db", Store::Access::write);
  Store reader(folder / "water.db", Store::Access::read);
  Random random(5);
  std::map<Time, std::vector<Value>> expected;
  const auto require_same = [&](Store& connection) {
    Series series(connection, 1);
    for (int scan = 0; scan < 3; ++scan) {
      const Time from = static_cast<Time>(random.below(2000));
      const Time to = from + static_cast<Time>(random.below(200)) - 100;
      std::vector<std::pair<Time, std::vector<Value>>> found;
      series.scan(from, to,
                  [&](const StoredReading& one) { return !found.emplace_back(one.time, one.values).second.empty(); });
      if (from > to) std::ranges::reverse(found);
      REQUIRE((found ==
               decltype(found)(expected.lower_bound(std::min(from, to)), expected.upper_bound(std::max(from, to)))));
    }
  };
  const auto put_one = [&] {
    const double decimal = static_cast<double>(random.below(100'000)) / 1000;
    const std::array numbers{decimal, -decimal, random.normal(), 1e300, 5e-324, -0.0, 999'999'999.999'999};
    const StoredReading reading{.time = static_cast<Time>(random.below(2000)),
                                .values = {{.number = numbers.at(random.below(numbers.size())),
                                            .repeated_s = static_cast<std::uint32_t>(random.below(3) << 30U),
                                            .field = static_cast<std::uint16_t>(random.below(5000)),
                                            .quality = static_cast<Quality>(1 + random.below(4)),
                                            .marks = static_cast<std::uint8_t>(random.below(256))}}};
    Series(store, 1).put(reading);
    expected[reading.time] = reading.values;
    if (random.below(100) == 0) store.journal().fold();
    require_same(store);
  };
  for (int round = 0; round < 150; ++round) {
    const auto before = expected;
    const bool fails = random.below(5) == 0;
    const auto outcome = attempt([&] {
      store.transaction([&] {
        for (int i = 0; i < 20; ++i) put_one();
        if (fails) fail(Code::store_failed, "the disk is full");
        if (round % 25 != 24) return;
        store.journal().fold();
        store.journal().delete_before(1, 4L * round, 1000);
        expected.erase(expected.begin(), expected.lower_bound(4L * round));
      });
    });
    if (!outcome) expected = before;
    reader.transaction([&] { require_same(reader); });
  }
}

TEST_CASE("many stations' readings end the same in order, and shuffled across folds of the journal", "[store]") {
  Random random(3);
  std::vector<std::string> lines;
  for (int station = 0; station < 60; ++station) {
    for (const Line& line : rough_lines(random))
      lines.push_back(fmt::format("w,station=s{} {}={} {}\n", station, line.field, line.value, line.second));
  }
  std::array<TestMonitor, 2> monitors;
  for (TestMonitor& monitor : monitors) monitor.post("w,station=first do=1,ph=7 1700000000");
  monitors[0].post(join(lines, ""));
  for (std::size_t i = lines.size(); i > 1; --i) std::swap(lines[i - 1], lines[random.below(i)]);
  for (std::size_t start = 0; start < lines.size(); start += 2100) {
    CHECK(monitors[1].post(join(std::span(lines).subspan(start, 2100), "")).stored == 2100);
    monitors[1]->with_store([](Store& store) { store.journal().fold(); });
  }
  CHECK(exported(monitors[0]->path()) == exported(monitors[1]->path()));
}

TEST_CASE("a changed byte in any reading is found, in the journal or in a chunk", "[store]") {
  for (const bool is_folded : {false, true}) {
    TestMonitor monitor;
    monitor.post("w,station=a temp=15.1 1700000000");
    if (is_folded) monitor->with_store([](Store& store) { store.journal().fold(); });
    back_up_store(monitor->path(), monitor.folder / "copy.db");
    std::string bytes = read_file(monitor.folder / "copy.db", 10);
    // 151 tenths, in LEB128, after its field's number.
    const std::size_t at = bytes.find(std::string("\x01\x00\x97\x01", 4));
    REQUIRE(at != std::string::npos);
    bytes[at + 3] = 2;
    const Path changed = monitor.folder.write("changed.db", bytes);
    CHECK_THROWS_WITH(exported(changed), ContainsSubstring("checksum"));
    CHECK_THROWS_WITH(back_up_store(changed, monitor.folder / "again.db"), ContainsSubstring("checksum"));
  }
}

TEST_CASE("an export that is read slowly keeps no transaction open, and misses nothing that was there", "[store]") {
  TestMonitor monitor;
  std::string lines;
  for (int i = 0; i < 4000; ++i) lines += fmt::format("w,station=s{} n={} {}\n", i % 2, i, 1'700'000'000 + i);
  monitor.post(lines);
  const std::string whole = exported(monitor->path());
  Store store = monitor.open();
  CsvExport csv(store, {});
  std::string text = csv.next(store);
  REQUIRE(!csv.is_done());

  monitor.post("w,station=s1 n=1,other=2 1710000000");
  monitor->with_store([](Store& own) { own.journal().fold(); });
  while (!csv.is_done()) text += csv.next(store);
  CHECK(text == whole);
}

TEST_CASE("names stay text in an export, and a backup of an open store is whole", "[store]") {
  TestMonitor monitor;
  monitor.post("w,station=\\=cmd|'x'!A1 grade=5,\\=1+1=2 1700000000");
  back_up_store(monitor->path(), monitor.folder / "copy.db");
  const std::string csv = exported(monitor.folder / "copy.db");
  CHECK(csv == exported(monitor->path()));
  CHECK_THAT(csv,
             ContainsSubstring("station,time,input_grade,input_grade_flag,'=1+1,") && ContainsSubstring("\n'=cmd"));
}

TEST_CASE("a store of format 1 opens whole", "[store]") {
  TestMonitor monitor;
  const Path stored = Path(LIMNO_TESTS_DIR) / "stored";
  std::filesystem::copy_file(stored / "store-1.db", monitor.folder / "old.db");
  CHECK(exported(monitor.folder / "old.db") == read_file(stored / "store-1.csv", 1));
  back_up_store(monitor.folder / "old.db", monitor.folder / "copy.db");
  CHECK(exported(monitor.folder / "copy.db") == read_file(stored / "store-1.csv", 1));
  // Reading does not migrate it, and writing does.
  CHECK(read_file(monitor.folder / "old.db", 10) == read_file(stored / "store-1.db", 10));
  Store store(monitor.folder / "old.db", Store::Access::write);
  CHECK(exported(monitor.folder / "old.db") == read_file(stored / "store-1.csv", 1));
  auto alerts = nlohmann::json::parse(read_file(stored / "store-1-alerts.json", 1));
  for (auto& alert : alerts["alerts"]) alert.update({{"value", nullptr}, {"worst", nullptr}});
  CHECK(nlohmann::json::parse(alerts_json(store, 10)) == alerts);
  CHECK(store.stations().at(0).sensors.at(0).pace == 10 * one_minute);
}

TEST_CASE("no changed bit of a store changes its export unnoticed", "[store]") {
  Folder folder;
  const std::string whole = read_file(LIMNO_TESTS_DIR "/stored/store-2.db", 10);
  const std::string expected = read_file(LIMNO_TESTS_DIR "/stored/store-2.csv", 10);
  const auto exported = [&](const std::string& bytes) {
    export_store(folder.write("store.db", bytes), {.interval = 6 * one_hour}, folder / "out.csv");
    return read_file(folder / "out.csv", 10);
  };
  REQUIRE(exported(whole) == expected);
  constexpr std::size_t page_bytes = 4096;
  std::size_t refused = 0;
  // A page has its count of rows near its start, and its first row at its end.
  for (std::size_t page = page_bytes; page < whole.size(); page += page_bytes) {
    for (const std::size_t within : {4UZ, 9UZ, page_bytes - 40, page_bytes - 8, page_bytes - 1}) {
      CAPTURE(page, within);
      std::string changed = whole;
      changed[page + within] ^= 1;
      const auto text = attempt([&] { return exported(changed); });
      CHECK(text.value_or(expected) == expected);
      refused += text ? 0 : 1;
    }
  }
  CHECK(refused > 10);
}

TEST_CASE("a store that was cut short is neither exported, backed up nor served as new", "[store]") {
  Folder folder;
  const std::string whole = read_file(LIMNO_TESTS_DIR "/stored/store-1.db", 10);
  for (const std::size_t size : {whole.size() - 3, whole.size() - 4096, 0UZ}) {
    CAPTURE(size);
    const Path cut = folder.write("cut.db", whole.substr(0, size));
    CHECK_THROWS(export_store(cut, {}, folder / "out.csv"));
    CHECK_THROWS(back_up_store(cut, folder / "copy.db"));
    CHECK_THROWS(Monitor(cut, {}));
    CHECK(folder.list() == std::vector<std::string>{"cut.db"});
  }
}

}  // namespace limno
