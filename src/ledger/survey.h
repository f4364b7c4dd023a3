#pragma once

#include "ledger/ledger.h"
#include "report/output_folder.h"

namespace eyelid {

// Stores the head, and writes the folder's results from the ledger. Returns what they come to.
ScanResults Publish(const LedgerHead& head, Ledger& ledger, OutputFolder& folder);

// Those of a scan that has been published in this folder.
FullResults ReadResults(const std::filesystem::path& folder);

}  // namespace eyelid
