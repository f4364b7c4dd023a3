#pragma once

#include <string>

#include "storage/events/results.h"

namespace eyelid::output {

// The parts of SummaryText that say how far a scan can be trusted.
std::string DescribeMisses(const storage::ScanResults& results);
std::string DescribeSkippedPictures(const storage::ScanResults& results);
std::string DescribeRecall(const storage::ScanResults& results);
std::string DescribeGates(const storage::ScanResults& results);

}  // namespace eyelid::output
