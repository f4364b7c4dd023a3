#pragma once

#include <filesystem>
#include <memory>

#include "core/log.h"
#include "wire/bus.h"

namespace eyelid {

struct MqttOptions {
  std::string url;  // Empty for no broker.
  std::filesystem::path password_file;
  std::filesystem::path ca;
  std::filesystem::path certificate;
  std::filesystem::path key;
};

// Keeps connecting for as long as it lives. Throws, saying what to fix, if the options are wrong.
std::unique_ptr<Bus> ConnectMqtt(const MqttOptions& options, Membership membership, Log log);

}  // namespace eyelid
