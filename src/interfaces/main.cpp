#include <filesystem>
#include <iostream>

#include "cli/cli.hpp"
#include "core/platform.hpp"

namespace {

namespace platform = limno::platform;

/// The libraries of the self-contained archive know only where they were built.
void use_bundled_data() {
  std::error_code ignored;
  const std::filesystem::path data = platform::program_path().parent_path() / "../share/limno/bundled";
  if (!std::filesystem::is_directory(data, ignored)) return;
  platform::set_environment("GDAL_CONFIG_FILE", platform::null_device, false);
  platform::set_environment("OPENSSL_CONF", platform::null_device, false);
  platform::set_environment("SSL_CERT_FILE", platform::certificate_authorities().value_or(data / "cacert.pem"), false);
}

}  // namespace

int main(int argc, char** argv) try {
  platform::tune_allocator();
  use_bundled_data();
  return limno::run_command_line(argc, argv);
} catch (const std::exception& fault) {
  std::cerr << "limno: " << fault.what() << '\n';
  return 1;
}
