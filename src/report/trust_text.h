#pragma once

#include <string>

#include "report/results.h"

namespace eyelid {

// The parts of SummaryText that say how far a scan can be trusted.
std::string DescribeMisses(const ScanResults& results);
std::string DescribeSkippedPictures(const ScanResults& results);
std::string DescribeRecall(const ScanResults& results);
std::string DescribeGates(const ScanResults& results);

}  // namespace eyelid
