#pragma once

#include <ostream>
#include <string>
#include <vector>

#include "storage/events/results.h"

namespace eyelid::output {

// These functions write a scan's output files. docs/outputs.md describes each.
void WriteEventsJson(const storage::ScanResults& results, const storage::EachFile& files,
                     std::ostream& out);
void WriteEventsCsv(const storage::ScanResults& results, const storage::EachFile& files,
                    std::ostream& out);
void WriteSummaryJson(const storage::ScanResults& results, const storage::EachFile& files,
                      std::ostream& out);
void WriteMegaDetectorJson(const storage::ScanResults& results, const storage::EachFile& files,
                           std::ostream& out);
void WriteReportPage(const storage::ScanResults& results, const storage::EachFile& files,
                     std::ostream& out);

// These functions change the text of a running scan's file to that of an interrupted scan, with a
// notice. They return false if the scan was not running.
bool InterruptSummaryJson(const std::string& notice, std::string& text);
bool InterruptReportPage(const std::string& notice, std::string& text);

// A scan's summary in plain words, for both the terminal and the report page.
struct SummaryText {
  std::string found;
  std::string details;  // May be empty.
  std::string cost;
  std::string misses;
  // Each of the following may be empty.
  std::string pictures;  // What was skipped, or what skipping would have done.
  std::string recall;
  std::string gate;        // What the gate started from, and when it failed open.
  std::string unfinished;  // Empty if every file was scanned.
};
SummaryText Summarise(const storage::ScanResults& results);

}  // namespace eyelid::output
