#include "readings/recipients.hpp"

#include <algorithm>
#include <cstdlib>

#include "core/error.hpp"
#include "core/text.hpp"
#include "core/toml_section.hpp"

namespace limno {
namespace {

/// These services refuse the plain JSON, so their address under [webhook] can only mean their own form.
constexpr auto known_addresses = std::to_array<std::pair<std::string_view, Service>>(
    {{"https://hooks.slack.com/services/", Service::slack},
     {"https://qyapi.weixin.qq.com/", Service::wecom},
     {"https://oapi.dingtalk.com/", Service::dingtalk},
     {"https://open.feishu.cn/open-apis/bot/", Service::feishu},
     {"https://open.larksuite.com/open-apis/bot/", Service::feishu}});

bool is_web_address(const std::string& url) { return url.starts_with("http://") || url.starts_with("https://"); }

std::string address_in(const std::optional<Section>& section, const std::string& variable) {
  const std::string url = read_secret(section, "url_file", variable);
  return url.empty() && section ? section->text("url").value_or("") : url;
}

/// "LIMNO_NOTIFY_NIGHT_SHIFT" for night-shift.
std::string variable_for(const std::string& name) {
  std::string variable = "LIMNO_NOTIFY_";
  for (const char c : name) variable += c == '-' ? '_' : static_cast<char>(std::toupper(static_cast<unsigned char>(c)));
  return variable;
}

void require_mailbox(const Section& section, const std::string& address) {
  const auto is_plain = [](char c) { return c > ' ' && c <= '~' && !std::string_view("<>(),;:\"\\").contains(c); };
  if (std::ranges::count(address, '@') != 1 || address.starts_with('@') || address.ends_with('@') ||
      !std::ranges::all_of(address, is_plain))
    section.reject(
        fmt::format(R"(from and each of to must be one bare address, such as "duty@example.org", and "{}" is not)",
                    one_line(address)));
}

std::vector<Recipient> mailboxes_of(const Section& section, Recipient recipient) {
  if (!recipient.url.starts_with("smtp://") && !recipient.url.starts_with("smtps://"))
    section.reject(
        R"(e-mail needs a mail server's url, such as "smtp://mail.example.org:587" or "smtps://mail.example.org:465")");
  recipient.from = section.text("from").value_or(recipient.username);
  recipient.requires_tls = section.find("tls") == nullptr || section.is_on("tls");
  require_mailbox(section, recipient.from);
  if (section.list("to").empty()) section.reject(R"(e-mail needs to, such as to = ["duty@example.org"])");
  if (!recipient.requires_tls && !recipient.secret.empty() && recipient.url.starts_with("smtp://"))
    section.reject("with tls = false the password would cross the network in the clear. Leave out one of the two");
  std::vector<Recipient> mailboxes;
  for (const std::string& address : section.list("to")) {
    require_mailbox(section, address);
    if (std::ranges::contains(mailboxes, address, &Recipient::to)) continue;
    Recipient& mailbox = mailboxes.emplace_back(recipient);
    mailbox.name = fmt::format("{} ({})", recipient.name, address);
    mailbox.to = address;
  }
  return mailboxes;
}

std::vector<Recipient> recipients_of(const std::string& name, const Section& section) {
  const std::string service = casefold(section.text("service").value_or(name));
  const auto* known = std::ranges::find(service_names, service);
  if (known == service_names.end())
    section.reject(fmt::format("service must be one of {}",
                               join(std::vector<std::string>(service_names.begin(), service_names.end()))));
  const std::string variable = variable_for(name);
  Recipient recipient{.name = name,
                      .service = static_cast<Service>(known - service_names.begin()),
                      .url = address_in(section, variable + "_URL"),
                      .secret = read_secret(section, "secret_file", variable + "_SECRET"),
                      .username = section.text("username").value_or("")};
  if (!is_printable(recipient.secret)) section.reject("the secret must be one line");
  if (!recipient.username.empty() && recipient.secret.empty())
    section.reject(fmt::format("a username needs its password, in secret_file or {}_SECRET", variable));
  if (recipient.service == Service::email) return mailboxes_of(section, recipient);
  if (!is_web_address(recipient.url))
    section.reject(fmt::format("give an address that starts with https:// as url, in url_file or in {}_URL", variable));
  return {recipient};
}

}  // namespace

std::string read_secret(const std::optional<Section>& section, std::string_view key, const std::string& variable) {
  // NOLINTNEXTLINE(concurrency-mt-unsafe): no thread has started yet.
  if (const char* value = std::getenv(variable.c_str()); value != nullptr && *value != 0) return value;
  return section && section->find(key) != nullptr ? std::string(trim(read_file(section->path(key), 1))) : "";
}

std::vector<Recipient> read_recipients(const Section& top, bool with_secrets) {
  const auto webhook = top.section("webhook", "url url_file");
  const auto named = top.named_sections("notify", "service url url_file secret_file username from to tls");
  std::vector<Recipient> recipients;
  if (!with_secrets) return recipients;
  if (const std::string url = address_in(webhook, "LIMNO_WEBHOOK_URL"); webhook || !url.empty()) {
    if (!is_web_address(url)) fail(Code::bad_setting, "the webhook's address must start with http:// or https://");
    Recipient& recipient = recipients.emplace_back(Recipient{.name = "webhook", .url = url});
    for (const auto& [start, service] : known_addresses) {
      if (url.starts_with(start)) recipient.service = service;
    }
  }
  for (const auto& [name, section] : named) {
    if (std::ranges::contains(recipients, name, &Recipient::name))
      section.reject("[webhook] has this name already. Choose another");
    recipients.append_range(recipients_of(name, section));
  }
  return recipients;
}

}  // namespace limno
