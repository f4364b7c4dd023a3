#pragma once

#include <filesystem>
#include <memory>

#include "base/log.h"
#include "transport/bus.h"

namespace eyelid::transport {

struct MqttOptions {
  std::string url;  // The broker's URL, or empty if there is no broker.
  std::filesystem::path password_file;
  std::filesystem::path ca;
  std::filesystem::path certificate;
  std::filesystem::path key;
};

// Returns a bus that keeps reconnecting for as long as it lives. Throws, saying what to fix, if the
// options are wrong.
std::unique_ptr<Bus> ConnectMqtt(const MqttOptions& options, ClientOptions client_options, Log log);

}  // namespace eyelid::transport
