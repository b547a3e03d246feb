#include "notify/curl_session.hpp"

#include <cstdlib>

namespace limno {

CurlSession::CurlSession(const std::string& url, std::stop_token stop) : stop_(std::move(stop)) {
  curl_easy_setopt(handle_, CURLOPT_URL, url.c_str());
  // NOLINTNEXTLINE(concurrency-mt-unsafe): nothing sets a variable once threads have started.
  if (const char* authorities = std::getenv("SSL_CERT_FILE")) curl_easy_setopt(handle_, CURLOPT_CAINFO, authorities);
  curl_easy_setopt(handle_, CURLOPT_CONNECTTIMEOUT, 15L);
  curl_easy_setopt(handle_, CURLOPT_TIMEOUT, 120L);
  curl_easy_setopt(handle_, CURLOPT_NOSIGNAL, 1L);
  curl_easy_setopt(handle_, CURLOPT_NOPROGRESS, 0L);
  curl_easy_setopt(handle_, CURLOPT_XFERINFODATA, &stop_);
  curl_easy_setopt(
      handle_, CURLOPT_XFERINFOFUNCTION, +[](void* token, curl_off_t, curl_off_t, curl_off_t, curl_off_t) {
        return static_cast<std::stop_token*>(token)->stop_requested() ? 1 : 0;
      });
}

}  // namespace limno
