#pragma once

#include <curl/curl.h>

#include <memory>
#include <stop_token>
#include <string>

namespace limno {

using CurlList = std::unique_ptr<curl_slist, decltype([](curl_slist* list) { curl_slist_free_all(list); })>;

/// A libcurl handle for one address, with the deadlines and the trust that every transfer shares.
class CurlSession {
 public:
  /// A transfer ends soon after `stop` is requested.
  CurlSession(const std::string& url, std::stop_token stop);
  CurlSession(const CurlSession&) = delete;
  CurlSession& operator=(const CurlSession&) = delete;
  ~CurlSession() { curl_easy_cleanup(handle_); }

  [[nodiscard]] CURL* handle() const { return handle_; }

 private:
  std::stop_token stop_;
  CURL* handle_ = curl_easy_init();
};

}  // namespace limno
