#include "serve/upload.hpp"

#include <zlib.h>

#include <memory>

#include "core/text.hpp"

namespace limno {
namespace {

constexpr std::size_t most_bytes_in_hand = 2 * max_body_bytes;
/// A sensor's post is always taken, whatever large uploads are in progress.
constexpr std::size_t always_allowed_bytes = 8192;

/// Gives `take` what gzip holds, piece by piece while it returns true. False unless the stream is whole.
bool gunzip(std::string packed, const std::function<bool(std::string_view)>& take) {
  z_stream stream{.next_in = reinterpret_cast<Bytef*>(packed.data()), .avail_in = static_cast<uInt>(packed.size())};
  const std::unique_ptr<z_stream, decltype(&inflateEnd)> closer(&stream, inflateEnd);
  std::string piece(1U << 16U, '\0');
  int code = inflateInit2(&stream, 16 + MAX_WBITS);
  while (code == Z_OK) {
    stream.next_out = reinterpret_cast<Bytef*>(piece.data());
    stream.avail_out = static_cast<uInt>(piece.size());
    code = inflate(&stream, Z_NO_FLUSH);
    if (!take({piece.data(), piece.size() - stream.avail_out})) return false;
    if (code == Z_STREAM_END && stream.avail_in > 0) code = inflateReset(&stream);
  }
  return code == Z_STREAM_END;
}

}  // namespace

bool Upload::grow_to(std::size_t bytes) {
  if (fault_ != 0 || bytes <= std::max(held_, always_allowed_bytes)) return fault_ == 0;
  const std::size_t more = bytes - std::exchange(held_, bytes);
  if (in_hand_->fetch_add(more) + more > most_bytes_in_hand) fault_ = 503;
  if (bytes > max_body_bytes) fault_ = 413;
  return fault_ == 0;
}

std::expected<std::string, int> Upload::unpack(std::string body, const Request& request) {
  if (fault_ != 0) return std::unexpected(fault_);
  const std::string encoding = casefold(request.header("content-encoding"));
  if (casefold(request.header("content-type")).starts_with("multipart/")) return std::unexpected(415);
  if (encoding.empty() || encoding == "identity") return body;
  if (encoding != "gzip") return std::unexpected(415);
  // In a stream that is cut short, "ph=7.4" could have become "ph=7".
  std::string plain;
  const bool is_whole =
      gunzip(std::move(body), [&](std::string_view piece) { return grow_to(plain.append(piece).size()); });
  if (!is_whole) return std::unexpected(std::max(fault_, 400));
  return plain;
}

}  // namespace limno
