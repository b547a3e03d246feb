#include <iconv.h>
#include <uchardet.h>

#include <algorithm>
#include <cstdint>
#include <memory>

#include "core/error.hpp"
#include "table/sources.hpp"

namespace limno {
namespace {

std::string detect_encoding(const std::string& bytes) {
  const std::unique_ptr<uchardet, decltype(&uchardet_delete)> detector(uchardet_new(), uchardet_delete);
  uchardet_handle_data(detector.get(), bytes.data(), bytes.size());
  // uchardet is sure of UTF-8 only after six characters beyond ASCII, and a lab sheet often has one: the µ in its
  // header.
  const std::size_t head = std::min(bytes.find('\n', 65'536), bytes.size());
  for (int again = 0; again < 5; ++again) uchardet_handle_data(detector.get(), bytes.data(), head);
  uchardet_data_end(detector.get());
  return uchardet_get_charset(detector.get());
}

}  // namespace

DecodedText decode(const std::string& bytes, const std::string& encoding) {
  DecodedText text{.encoding = encoding.empty() ? detect_encoding(bytes) : encoding};
  constexpr std::string_view remedy =
      "Name the right one with --encoding (such as UTF-8, GB18030 or WINDOWS-1252), or save the file as CSV UTF-8";
  if (text.encoding.empty()) fail("its text encoding is not recognised. {}", remedy);
  iconv_t converter = iconv_open("UTF-8", text.encoding.c_str());
  if (reinterpret_cast<std::intptr_t>(converter) == -1)
    fail("the text encoding {} is unknown. {}", text.encoding, remedy);

  // One byte never becomes more than three.
  text.utf8.resize(3 * bytes.size());
  char* in = const_cast<char*>(bytes.data());
  char* out = text.utf8.data();
  std::size_t in_left = bytes.size();
  std::size_t out_left = text.utf8.size();
  iconv(converter, &in, &in_left, &out, &out_left);
  iconv_close(converter);
  if (in_left > 0)
    fail("byte {} does not belong to the text encoding {}. {}", bytes.size() - in_left + 1, text.encoding, remedy);
  text.utf8.resize(text.utf8.size() - out_left);
  return text;
}

}  // namespace limno
