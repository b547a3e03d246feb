#include "sheets/text_blocks.hpp"

#include <iconv.h>
#include <unicode/ucsdet.h>

#include <algorithm>
#include <cerrno>
#include <cstdint>
#include <span>
#include <utility>

#include "core/error.hpp"
#include "options/table.hpp"

namespace limno {
namespace {

Text remedy() {
  return phrase("Name the right one with {} (such as UTF-8, GB18030 or WINDOWS-1252), or save the file as CSV UTF-8",
                option::encoding);
}

/// ICU's best match. It ranks a single-byte encoding by how much the text reads like prose, which says less than that
/// the bytes are valid UTF-8.
std::string detect_encoding(const std::string& bytes) {
  constexpr int confidence_of_valid_utf8 = 80;
  UErrorCode status = U_ZERO_ERROR;
  const icu::LocalUCharsetDetectorPointer detector(ucsdet_open(&status));
  ucsdet_setText(detector.getAlias(), bytes.data(), static_cast<std::int32_t>(bytes.size()), &status);
  std::int32_t count = 0;
  const UCharsetMatch** matches = ucsdet_detectAll(detector.getAlias(), &count, &status);
  for (const UCharsetMatch* match : std::span(matches, static_cast<std::size_t>(count))) {
    if (ucsdet_getName(match, &status) == std::string_view("UTF-8") &&
        ucsdet_getConfidence(match, &status) >= confidence_of_valid_utf8)
      return "UTF-8";
  }
  return count > 0 ? ucsdet_getName(matches[0], &status) : "UTF-8";
}

bool is_ascii(std::string_view bytes) {
  return std::ranges::all_of(bytes, [](unsigned char c) { return c > 0 && c < 0x80; });
}

/// One kind of line end, and no NULs, which would cut a line short in GDAL's tokenizer.
std::string tidy(std::string_view text) {
  if (text.starts_with("\ufeff")) text.remove_prefix(3);
  if (!text.contains('\r') && !text.contains('\0')) return std::string(text);
  std::string tidied;
  tidied.reserve(text.size());
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '\0' || text.substr(i).starts_with("\r\n")) continue;
    tidied += text[i] == '\r' ? '\n' : text[i];
  }
  return tidied;
}

/// The length up to the last line end outside a quoted cell. A mark within a cell, as for inches, opens none.
std::size_t whole_records(std::string_view text) {
  const char line_end = text.contains('\n') ? '\n' : '\r';
  std::size_t length = 0;
  for (std::size_t at = 0; at < text.size();) {
    const std::size_t quote = std::min(text.find('"', at), text.size());
    if (const std::size_t end = text.substr(at, quote - at).rfind(line_end); end != std::string_view::npos)
      length = at + end + 1;
    const bool opens =
        quote < text.size() && (quote == 0 || std::string_view(",;\t|\"\r\n\xbf").contains(text[quote - 1]));
    at = (opens ? std::min(text.find('"', quote + 1), text.size()) : quote) + 1;
  }
  return length;
}

}  // namespace

TextBlocks::TextBlocks(const Path& path, std::string encoding, std::size_t block_bytes)
    : path_(path), file_(path, std::ios::binary), block_bytes_(block_bytes), encoding_(std::move(encoding)) {
  if (!file_ || !std::filesystem::is_regular_file(path))
    fail(Code::unreadable_file, "cannot read {}. Check that it is a file, and that you may read it", path.string());
  size_ = std::filesystem::file_size(path);
}

void TextBlocks::open_converter() {
  if (encoding_.empty()) encoding_ = detect_encoding(bytes_);
  iconv_t converter = iconv_open("UTF-8", encoding_.c_str());
  if (reinterpret_cast<std::intptr_t>(converter) == -1)
    fail_at(Code::unknown_encoding, path_.string(), "the text encoding {} is unknown. {}", encoding_, remedy());
  converter_ = {converter, iconv_close};
}

void TextBlocks::read_more() {
  const std::size_t count = std::min(block_bytes_, size_ - bytes_read_);
  bytes_.resize(bytes_.size() + count);
  if (!file_.read(bytes_.data() + bytes_.size() - count, static_cast<std::streamsize>(count)))
    fail(Code::unreadable_file, "cannot read {} to its end. Copy it again", path_.string());
  bytes_read_ += count;
  // ASCII needs no converting, and tells nothing of the encoding.
  if (encoding_.empty() && is_ascii(bytes_)) {
    text_ += std::exchange(bytes_, {});
    return;
  }
  if (!converter_) open_converter();

  // One byte never becomes more than three.
  std::size_t in_left = bytes_.size();
  std::size_t out_left = 3 * in_left;
  text_.resize(text_.size() + out_left);
  char* in = bytes_.data();
  char* out = text_.data() + text_.size() - out_left;
  iconv(converter_.get(), &in, &in_left, &out, &out_left);
  // A block may end within a character.
  if (in_left > 0 && (errno != EINVAL || bytes_read_ == size_))
    fail_at(Code::unknown_encoding, path_.string(), "byte {} does not belong to the text encoding {}. {}",
            bytes_read_ - in_left + 1, encoding_, remedy());
  text_.resize(text_.size() - out_left);
  bytes_.erase(0, bytes_.size() - in_left);
}

std::optional<TextBlock> TextBlocks::next() {
  std::size_t length = 0;
  while (length == 0 && bytes_read_ < size_) {
    read_more();
    length = bytes_read_ == size_ ? text_.size() : whole_records(text_);
    if (length == 0 && text_.size() > max_line_bytes)
      fail_at(Code::bad_layout, fmt::format("{}, line {}", path_.string(), line_),
              "a quotation mark is never closed, or the line is over {} bytes. Mend that line", max_line_bytes);
  }
  if (length == 0) return std::nullopt;
  TextBlock block{.text = tidy(std::string_view(text_).substr(0, length)), .first_line = line_};
  text_.erase(0, length);
  line_ += static_cast<std::size_t>(std::ranges::count(block.text, '\n'));
  return block;
}

std::string read_text(const Path& path, const std::string& encoding) {
  return TextBlocks(path, encoding, SIZE_MAX).next().value_or(TextBlock()).text;
}

}  // namespace limno
