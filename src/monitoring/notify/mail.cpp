#include "notify/mail.hpp"

#include <fmt/chrono.h>

#include <algorithm>

#include "core/sha256.hpp"
#include "core/text.hpp"
#include "notify/curl_session.hpp"
#include "notify/encodings.hpp"

namespace limno {
namespace {

/// Each fills a line of at most 76 characters in Base64.
constexpr std::size_t bytes_in_word = 39;
constexpr std::size_t bytes_in_line = 57;
constexpr std::size_t most_subject_bytes = 200;

/// RFC 2047's encoded words, in which nothing can end the header.
std::string encoded_words(std::string_view text) {
  std::string words;
  while (!text.empty()) {
    const std::string_view word = text.substr(0, std::max(1UZ, start_within(text, bytes_in_word).size()));
    words += fmt::format("{}=?UTF-8?B?{}?=", words.empty() ? "" : "\r\n ", base64(word));
    text.remove_prefix(word.size());
  }
  return words;
}

std::string mail_text(const Recipient& recipient, const Bulletin& bulletin) {
  const Time now = time_now();
  const std::string id = sha256(fmt::format("{} {} {}", now, recipient.to, bulletin.text)).substr(0, 32);
  std::string mail = fmt::format(
      "Date: {:%a, %d %b %Y %H:%M:%S} +0000\r\nFrom: limno <{}>\r\nTo: <{}>\r\nMessage-ID: <{}{}>\r\nSubject: {}\r\n"
      "Auto-Submitted: auto-generated\r\nMIME-Version: 1.0\r\nContent-Type: text/plain; charset=utf-8\r\n"
      "Content-Transfer-Encoding: base64\r\n\r\n",
      fmt::gmtime(now / one_second), recipient.from, recipient.to, id, recipient.from.substr(recipient.from.find('@')),
      encoded_words(start_within(bulletin.subject, most_subject_bytes)));
  std::string body;
  for (const char c : fmt::format("{}\n\n{}\n", bulletin.text, bulletin.title))
    body += c == '\n' ? "\r\n" : std::string(1, c);
  for (std::size_t at = 0; at < body.size(); at += bytes_in_line)
    mail += base64(std::string_view(body).substr(at, bytes_in_line)) + "\r\n";
  return mail;
}

}  // namespace

Outcome send_mail(const Recipient& recipient, const Bulletin& bulletin, const std::stop_token& stop) {
  const std::string mail = mail_text(recipient, bulletin);
  std::string_view unsent = mail;
  const CurlList addresses(curl_slist_append(nullptr, recipient.to.c_str()));
  std::string refusal;
  const CurlSession session(recipient.url, stop);
  CURL* curl = session.handle();
  curl_easy_setopt(curl, CURLOPT_USE_SSL, recipient.requires_tls ? CURLUSESSL_ALL : CURLUSESSL_NONE);
  if (!recipient.secret.empty()) {
    curl_easy_setopt(curl, CURLOPT_USERNAME,
                     (recipient.username.empty() ? recipient.from : recipient.username).c_str());
    curl_easy_setopt(curl, CURLOPT_PASSWORD, recipient.secret.c_str());
  }
  curl_easy_setopt(curl, CURLOPT_MAIL_FROM, recipient.from.c_str());
  curl_easy_setopt(curl, CURLOPT_MAIL_RCPT, addresses.get());
  curl_easy_setopt(curl, CURLOPT_UPLOAD, 1L);
  curl_easy_setopt(curl, CURLOPT_READDATA, &unsent);
  curl_easy_setopt(
      curl, CURLOPT_READFUNCTION, +[](char* bytes, std::size_t /*one*/, std::size_t room, void* text) {
        std::string_view& rest = *static_cast<std::string_view*>(text);
        const std::size_t count = rest.copy(bytes, room);
        rest.remove_prefix(count);
        return count;
      });
  // libcurl gives each line of the server's as a header. One that starts with 4 or 5 says what is wrong.
  curl_easy_setopt(curl, CURLOPT_HEADERDATA, &refusal);
  curl_easy_setopt(
      curl, CURLOPT_HEADERFUNCTION, +[](char* bytes, std::size_t /*one*/, std::size_t count, void* kept) {
        const std::string_view line(bytes, count);
        if (line.starts_with('4') || line.starts_with('5'))
          *static_cast<std::string*>(kept) = start_within(line, most_subject_bytes);
        return count;
      });
  const CURLcode code = curl_easy_perform(curl);
  if (code == CURLE_OK) return {};
  if (code == CURLE_USE_SSL_FAILED)
    return {.kind = Outcome::Kind::later,
            .cause = "the mail server offers no TLS. For a relay that you trust, set tls = false"};
  if (refusal.empty()) return {.kind = Outcome::Kind::later, .cause = curl_easy_strerror(code)};
  return {.kind = refusal.starts_with('5') ? Outcome::Kind::refused : Outcome::Kind::later,
          .cause = one_line(trim(refusal))};
}

}  // namespace limno
