#include "addons/wake/power.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <system_error>
#include <thread>

#include "base/time.h"

namespace eyelid::addons {
namespace {

constexpr auto kCommandTimeout = 20s;
constexpr auto kPollInterval = 10ms;

// The command gets its own process group, so that Ctrl-C spares it and a time-out ends all of it.
int Spawn(std::string command, pid_t& child) {
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  for (const int descriptor : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
    posix_spawn_file_actions_addopen(&files, descriptor, "/dev/null", O_RDWR, 0);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
  std::string shell = "/bin/sh";
  std::string flag = "-c";
  const std::array<char*, 4> arguments = {shell.data(), flag.data(), command.data(), nullptr};
  const int error =
      posix_spawn(&child, shell.c_str(), &files, &attributes, arguments.data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&files);
  return error;
}

}  // namespace

std::string RunPowerCommand(const std::string& command) {
  if (command.empty()) return "";
  pid_t child = 0;
  if (const int error = Spawn(command, child); error != 0)
    return "could not start: " + std::generic_category().message(error);
  int status = 0;
  const auto deadline = std::chrono::steady_clock::now() + kCommandTimeout;
  while (waitpid(child, &status, WNOHANG) == 0) {
    if (std::chrono::steady_clock::now() > deadline) {
      kill(-child, SIGKILL);
      waitpid(child, nullptr, 0);
      return fmt::format("took over {} s", kCommandTimeout.count());
    }
    std::this_thread::sleep_for(kPollInterval);
  }
  if (!WIFEXITED(status)) return "was killed";
  return WEXITSTATUS(status) == 0 ? "" : fmt::format("exited with {}", WEXITSTATUS(status));
}

}  // namespace eyelid::addons
