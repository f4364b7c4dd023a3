#include "addons/wake/standard_input.h"

#include <poll.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <thread>
#include <utility>

#include "transport/local_broker.h"

namespace eyelid::addons {
namespace {

constexpr const char* kTopic = "lines";
constexpr int kPollMs = 100;
// A longer line is truncated and ends with '?', which makes it malformed.
constexpr size_t kMaxLineBytes = 1024;

// This function cannot use std::getline, which a request to stop would not interrupt.
void Relay(transport::LocalBroker& broker, const std::stop_token& stop) {
  const std::unique_ptr<transport::Bus> bus = broker.Connect({});
  std::array<char, kMaxLineBytes> buffer{};
  std::string line;
  while (!stop.stop_requested()) {
    pollfd input{.fd = STDIN_FILENO, .events = POLLIN};
    if (poll(&input, 1, kPollMs) <= 0) continue;
    const ssize_t size = read(STDIN_FILENO, buffer.data(), buffer.size());
    if (size < 0 && (errno == EINTR || errno == EAGAIN)) continue;
    if (size <= 0) return;
    for (const char letter : std::string_view(buffer.data(), size)) {
      if (letter == '\n') {
        bus->Publish({.topic = kTopic, .payload = std::exchange(line, {})});
      } else if (line.size() <= kMaxLineBytes) {
        line += line.size() < kMaxLineBytes ? letter : '?';
      }
    }
  }
}

}  // namespace

std::unique_ptr<transport::Bus> ConnectStandardInput() {
  static transport::LocalBroker broker;
  std::unique_ptr<transport::Bus> bus = broker.Connect({.subscriptions = {kTopic}});
  static const std::jthread kReader([](const std::stop_token& stop) { Relay(broker, stop); });
  return bus;
}

}  // namespace eyelid::addons
