#include "notify/http_client.hpp"

#include <algorithm>

#include "notify/curl_session.hpp"

namespace limno {

struct HttpClient::Session : CurlSession {
  using CurlSession::CurlSession;
  CurlList headers;
};

HttpClient::HttpClient(const std::string& url, const std::vector<std::string>& headers, const std::stop_token& stop)
    : session_(std::make_unique<Session>(url, stop)) {
  for (const std::string& header : headers)
    session_->headers.reset(curl_slist_append(session_->headers.release(), header.c_str()));
  CURL* curl = session_->handle();
  curl_easy_setopt(curl, CURLOPT_HTTPHEADER, session_->headers.get());
  curl_easy_setopt(
      curl, CURLOPT_WRITEFUNCTION, +[](char* bytes, std::size_t /*one*/, std::size_t count, void* text) {
        constexpr std::size_t most_kept = 2000;
        std::string& kept = *static_cast<std::string*>(text);
        kept.append(bytes, std::min(count, most_kept - kept.size()));
        return count;
      });
}

HttpClient::~HttpClient() = default;

void HttpClient::log_in(const std::string& login) {
  curl_easy_setopt(session_->handle(), CURLOPT_USERPWD, login.c_str());
}

HttpClient::Reply HttpClient::post(std::string_view body) {
  CURL* curl = session_->handle();
  Reply reply;
  curl_easy_setopt(curl, CURLOPT_POSTFIELDSIZE_LARGE, static_cast<curl_off_t>(body.size()));
  curl_easy_setopt(curl, CURLOPT_POSTFIELDS, body.begin());
  curl_easy_setopt(curl, CURLOPT_WRITEDATA, &reply.text);
  if (const CURLcode code = curl_easy_perform(curl); code != CURLE_OK) return {.text = curl_easy_strerror(code)};
  curl_off_t wait_s = 0;
  curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &reply.status);
  curl_easy_getinfo(curl, CURLINFO_RETRY_AFTER, &wait_s);
  reply.retry_after = std::chrono::seconds(std::clamp<curl_off_t>(wait_s, 0, 3600));
  return reply;
}

}  // namespace limno
