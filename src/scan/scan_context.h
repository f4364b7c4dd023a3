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
  // Loads the teacher and takes the output folder.
  ScanContext(const ScanOptions& scan_options, const Inputs& inputs, ScanListener& listener);

  // Adds a camera to the results, with this frame as its view, unless it is there already.
  void IntroduceCamera(const std::string& name, const Frame& frame);
  // Returns the picture's name in the output folder.
  std::string SaveSnapshot(const std::string& stem, const Frame& frame,
                           std::span<const Detection> boxes);
  // Writes the results as they stand.
  void Publish();

  std::chrono::steady_clock::time_point started = std::chrono::steady_clock::now();
  const ScanOptions& options;
  std::unique_ptr<Teacher> teacher;
  Wanted wanted;
  OutputFolder folder;
  Site site;
  ScanResults results;
};

}  // namespace eyelid
