#pragma once

#include "output/report/output_folder.h"
#include "storage/scans/scan_store.h"

namespace eyelid::output {

// Stores the head, and writes the folder's results from the ledger. Returns what they come to.
storage::ScanResults Publish(const storage::ScanHeader& head, storage::ScanStore& store,
                             OutputFolder& folder);

// Those of a scan that has been published in this folder.
storage::FullResults ReadResults(const std::filesystem::path& folder);

}  // namespace eyelid::output
