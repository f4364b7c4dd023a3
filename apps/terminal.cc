#include "apps/terminal.h"

#include <fmt/chrono.h>

#include <algorithm>
#include <atomic>
#include <csignal>
#include <cstdio>
#include <thread>

#include "base/secrets.h"

namespace eyelid::cli {
namespace {

// `timeout` signals both the program and its process group, so signals this close count as one.
constexpr std::chrono::milliseconds kRepeatSignalWindow{250};

std::atomic<bool> stop_requested = false;
std::atomic<std::chrono::steady_clock::rep> first_request = 0;

void OnSignal(int signal) {
  const auto now = std::chrono::steady_clock::now().time_since_epoch();
  std::chrono::steady_clock::rep none = 0;
  first_request.compare_exchange_strong(none, now.count());
  stop_requested = true;
  if (now - decltype(now)(first_request.load()) < kRepeatSignalWindow) return;
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

}  // namespace

std::string Printable(std::string text) {
  text = MaskSecrets(std::move(text));
  std::ranges::replace_if(
      text, [](unsigned char byte) { return (byte < ' ' && byte != '\n') || byte == '\x7f'; }, '?');
  return text;
}

void LogLine(const std::string& line) {
  const std::time_t now = std::time(nullptr);
  std::tm local{};
  localtime_r(&now, &local);
  std::fputs(fmt::format("{:%F %T} {}\n", local, Printable(line)).c_str(), stderr);
}

void StopAtSignal() {
  struct sigaction action{};
  action.sa_handler = OnSignal;
  action.sa_flags = SA_RESTART;
  for (const int signal : {SIGINT, SIGTERM}) sigaction(signal, &action, nullptr);
}

bool StopRequested() { return stop_requested; }

void AwaitStop() {
  constexpr std::chrono::milliseconds kPoll{100};
  while (!stop_requested) std::this_thread::sleep_for(kPoll);
}

}  // namespace eyelid::cli
