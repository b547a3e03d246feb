#pragma once

#include <chrono>
#include <memory>
#include <stop_token>
#include <string>
#include <vector>

namespace limno {

/// Posts to one address, over a connection that it keeps. The address may hold a secret, and is never named.
class HttpClient {
 public:
  /// Each header is "Name: value".
  HttpClient(const std::string& url, const std::vector<std::string>& headers, const std::stop_token& stop);
  HttpClient(const HttpClient&) = delete;
  HttpClient& operator=(const HttpClient&) = delete;
  ~HttpClient();

  /// "user:password".
  void log_in(const std::string& login);

  struct Reply {
    /// 0 if there was none.
    long status = 0;
    /// The start of the body, or why there was no reply.
    std::string text;
    std::chrono::seconds retry_after{0};

    [[nodiscard]] bool is_success() const { return status / 100 == 2; }
    /// For the log, without the body, which may repeat the address.
    [[nodiscard]] std::string outcome() const { return status == 0 ? text : "status " + std::to_string(status); }
  };
  Reply post(std::string_view body);

 private:
  struct Session;
  std::unique_ptr<Session> session_;
};

}  // namespace limno
