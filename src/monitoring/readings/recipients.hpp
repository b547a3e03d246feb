#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

namespace limno {

class Section;

enum class Service { webhook, email, slack, teams, wecom, dingtalk, feishu, ntfy };
inline constexpr std::array<std::string_view, 8> service_names{"webhook", "email",    "slack",  "teams",
                                                               "wecom",   "dingtalk", "feishu", "ntfy"};

/// Somewhere that alerts go. Each e-mail address is a recipient of its own, so that a bad one holds up no other.
struct Recipient {
  /// What its notices in the store are known by.
  std::string name;
  Service service = Service::webhook;
  /// It may hold a secret, and is never shown.
  std::string url;
  /// A password, a token, or a key for signing.
  std::string secret;
  std::string username;
  std::string from;
  std::string to;
  bool requires_tls = true;
};

/// From [webhook] and each [notify.NAME]. Without secrets it only checks the keys, and gives none.
std::vector<Recipient> read_recipients(const Section& top, bool with_secrets);

/// From the environment, or else from the file that `key` names.
std::string read_secret(const std::optional<Section>& section, std::string_view key, const std::string& variable);

}  // namespace limno
