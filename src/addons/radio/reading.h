#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "base/time.h"

namespace eyelid::addons {

// Each receiver and tag costs a camera memory and time, and anyone on the broker can invent a
// receiver, so both are limited.
inline constexpr size_t kMaxReceivers = 24;
inline constexpr size_t kMaxTags = 16;

// The numbers of readings that were accepted, and that were ignored for each reason.
struct ReadingCounts {
  int64_t taken = 0;
  int64_t malformed = 0;
  int64_t stale = 0;
  int64_t duplicate = 0;
  int64_t impossible = 0;

  [[nodiscard]] int64_t Ignored() const { return malformed + stale + duplicate + impossible; }
  // Returns text such as "2 malformed, 0 stale, 1 duplicate and 0 impossible".
  [[nodiscard]] std::string DescribeIgnored() const;
  [[nodiscard]] std::map<std::string, int64_t> ByName() const;
};

struct Reading {
  Time time{};
  size_t tag = 0;
  size_t receiver = 0;
  float rssi_dbm = 0;
  Time pause{};  // The pause between the receiver's scans, if it scans in bursts.
};

// Bluetooth reports from -127 dBm up. Zero and above are receivers' ways of saying "unknown".
inline bool IsPossibleRssi(double rssi_dbm) { return rssi_dbm >= -127 && rssi_dbm <= -1; }

// Rejects readings that are out of order or duplicated.
class ReadingFilter {
 public:
  // Adds the reading to `counts`, and returns whether to accept it.
  bool Admit(const Reading& reading, ReadingCounts& counts);

 private:
  // The last accepted reading, by tag and receiver.
  std::map<std::pair<size_t, size_t>, Reading> last_;
};

// Parses the whole text as a finite number, with a point or a comma before any decimals.
std::optional<double> ParseNumber(std::string text);
// Returns the text in lower case, without leading or trailing white space.
std::string TrimAndLower(std::string_view text);

}  // namespace eyelid::addons
