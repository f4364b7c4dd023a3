#pragma once

#include <cstdint>
#include <string>

namespace eyelid::cli {

enum ExitStatus : uint8_t { kDone = 0, kSomeFailed = 1, kNothingDone = 2, kInterrupted = 130 };

// Every message goes through this. It masks passwords, and replaces control characters, with which
// a file's name could give a terminal orders.
std::string Printable(std::string text);

// A line on standard error, after the local time. Any thread may call it, and it never throws.
void LogLine(const std::string& line);

// From now on Ctrl-C and SIGTERM only ask for a stop. A second one ends the program at once.
void StopAtSignal();
bool StopRequested();
void AwaitStop();

}  // namespace eyelid::cli
