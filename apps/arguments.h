#pragma once

#include "addons/wake/frigate.h"
#include "apps/shared_options.h"
#include "output/results/merge.h"
#include "run/live_hub/live_options.h"
#include "run/scan/cameras_command.h"

// The options that several of `eyelid`'s commands take. This header is slow to compile.

namespace eyelid::cli {

// Every setting that the command line can change.
struct Arguments {
  std::filesystem::path config;
  std::span<char*> words;
  run::ScanOptions scan;
  run::LiveOptions live;
  output::MergeOptions merge;
  run::CamerasOptions cameras;
  addons::FrigateOptions frigate;
};

void AddConfig(CLI::App& command, Arguments& arguments);
void AddDataDir(CLI::App& command, Arguments& arguments,
                const std::string& default_dir = "$XDG_DATA_HOME/eyelid");
void AddTeacher(CLI::App& command, run::ScanOptions& options);
void AddJobs(CLI::App& command, run::ScanOptions& options);
void AddRelativeTo(CLI::App& command, std::filesystem::path& root);
void AddArchiveOptions(CLI::App& command, run::ScanOptions& options);
void AddFootageOptions(CLI::App& command, run::ScanOptions& options);
void AddFind(CLI::App& command, run::ScanOptions& options, const char* whose);
void AddAnalysisOptions(CLI::App& command, Arguments& arguments);
void AddTimeWindowOptions(CLI::App& command, run::ScanOptions& options);
void AddGateOptions(CLI::App& command, run::ScanOptions& options);
void AddScanOptions(CLI::App& command, Arguments& arguments);
std::filesystem::path DataDir(const Arguments& arguments);

}  // namespace eyelid::cli
