#pragma once

#include <string>
#include <vector>

#include "report/results.h"

namespace eyelid {

// The contents of the files that a scan writes. docs/outputs.md describes each.
std::string EventsJson(const ScanResults& results);
std::string EventsCsv(const ScanResults& results);
std::string SummaryJson(const ScanResults& results);
std::string MegaDetectorJson(const ScanResults& results);
std::string ReportPage(const ScanResults& results);

// In plain words, for the terminal and the page alike.
struct SummaryText {
  std::string found;
  std::string details;  // May be empty.
  std::string cost;
  std::string misses;
  // Each of these may be empty.
  std::string pictures;  // What was skipped, or what skipping would have done.
  std::string recall;
  std::string gate;        // What it remembered, and when it stood open.
  std::string unfinished;  // Empty if every file was scanned.
};
SummaryText Summarise(const ScanResults& results);

}  // namespace eyelid
