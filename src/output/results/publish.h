#pragma once

#include "output/report/output_folder.h"
#include "storage/events/scan_store.h"

namespace eyelid::output {

// Stores the header, then writes the folder's output files from the scan store. Returns the
// aggregated results.
storage::ScanResults Publish(const storage::ScanHeader& header, storage::ScanStore& store,
                             OutputFolder& folder);

// Reads the results of a scan that has been published in this folder.
storage::FullResults ReadResults(const std::filesystem::path& folder);

}  // namespace eyelid::output
