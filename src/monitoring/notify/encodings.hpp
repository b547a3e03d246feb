#pragma once

#include <string>

namespace limno {

std::string base64(std::string_view bytes);
std::string hmac_sha256(std::string_view key, std::string_view text);

/// As a part of an address.
std::string percent_encoded(std::string_view text);
std::string percent_decoded(std::string_view text);

/// The start of UTF-8 text, within that many bytes and not cut within a character.
std::string_view start_within(std::string_view text, std::size_t bytes);

}  // namespace limno
