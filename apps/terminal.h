#pragma once

#include <cstdint>
#include <string>

namespace eyelid::cli {

enum ExitStatus : uint8_t { kDone = 0, kSomeFailed = 1, kNothingDone = 2, kInterrupted = 130 };

// Masks passwords, and replaces control characters so that a file name cannot send escape sequences
// to the terminal. Every message must pass through this function.
std::string Printable(std::string text);

// Writes a line to standard error, after the local time. It is thread-safe and never throws.
void LogLine(const std::string& line);

// Makes Ctrl-C and SIGTERM request a clean stop. A second signal ends the program at once.
void StopAtSignal();
bool StopRequested();
void AwaitStop();

}  // namespace eyelid::cli
