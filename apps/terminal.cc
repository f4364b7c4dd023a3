#include "terminal.h"

#include <fmt/chrono.h>

#include <algorithm>
#include <atomic>
#include <csignal>
#include <cstdio>
#include <thread>

namespace eyelid {
namespace {

std::atomic<bool> stop_requested = false;

}  // namespace

std::string Printable(std::string text) {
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
  action.sa_handler = [](int) { stop_requested = true; };
  action.sa_flags = static_cast<int>(SA_RESETHAND | SA_RESTART);
  for (const int signal : {SIGINT, SIGTERM}) sigaction(signal, &action, nullptr);
}

bool StopRequested() { return stop_requested; }

void AwaitStop() {
  constexpr std::chrono::milliseconds kPoll{100};
  while (!stop_requested) std::this_thread::sleep_for(kPoll);
}

}  // namespace eyelid
