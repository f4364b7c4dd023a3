#pragma once

#include <fcntl.h>
#include <fmt/ranges.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <string>
#include <vector>

#include "base/files.h"
#include "base/temp_folder.h"
#include "base/time.h"

namespace eyelid::lab {

struct Usage {
  double seconds = 0;
  double cpu_s = 0;
  double megabytes = 0;  // The child's peak memory, or this program's own if that is more.
  std::string output;
};

// Runs a program to its end. Throws std::runtime_error, with its error output, if it fails.
inline Usage UsageOf(std::vector<std::string> words) {
  std::vector<char*> arguments(words.size() + 1);
  std::ranges::transform(words, arguments.begin(), [](std::string& word) { return word.data(); });
  const TempFolder folder;
  posix_spawn_file_actions_t streams;
  posix_spawn_file_actions_init(&streams);
  for (const auto& [stream, name] : {std::pair(STDOUT_FILENO, "out"), {STDERR_FILENO, "err"}}) {
    WriteFile(folder / name, "");
    posix_spawn_file_actions_addopen(&streams, stream, (folder / name).c_str(), O_WRONLY, 0);
  }
  Usage usage;
  rusage used{};
  int status = -1;
  {
    const Stopwatch stopwatch(usage.seconds);
    pid_t child = 0;
    if (posix_spawnp(&child, arguments[0], &streams, nullptr, arguments.data(), environ) == 0)
      wait4(child, &status, 0, &used);
  }
  posix_spawn_file_actions_destroy(&streams);
  if (status != 0)
    throw std::runtime_error(
        fmt::format("{} failed: {}", fmt::join(words, " "), ReadFile(folder / "err")));
  for (const timeval& spent : {used.ru_utime, used.ru_stime})
    usage.cpu_s += Seconds(std::chrono::seconds(spent.tv_sec) + Time(spent.tv_usec));
  usage.megabytes = static_cast<double>(used.ru_maxrss) / 1024;
  usage.output = ReadFile(folder / "out");
  return usage;
}

}  // namespace eyelid::lab
