#pragma once

#include <stdexcept>

#include "report/output_folder.h"
#include "scan/inputs.h"
#include "scan/scan.h"
#include "scan/site.h"

namespace eyelid {

// Trouble with the results, which unlike trouble with one input ends the scan.
struct OutputError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// What all the files of one scan share.
struct ScanContext {
  // Takes the output folder. The arguments must outlive it.
  ScanContext(const ScanOptions& scan_options, const Inputs& inputs, Teacher& teacher);

  // The station for a file that begins with this frame. Its camera is added to the results, with
  // the frame as its view, unless it is there already.
  Site::Station& StationFor(const Input& input, const Frame& first, FileResult& file);
  // Returns the picture's name in the output folder.
  std::string SaveSnapshot(const std::string& stem, const Frame& frame,
                           std::span<const Detection> boxes);
  // Writes the results as they stand.
  void Publish();

  std::chrono::steady_clock::time_point started = std::chrono::steady_clock::now();
  const ScanOptions& options;
  Wanted wanted;
  Keeper keeper;
  Site site;
  OutputFolder folder;
  ScanResults results;
};

}  // namespace eyelid
