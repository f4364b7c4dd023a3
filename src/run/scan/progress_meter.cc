#include "run/scan/progress_meter.h"

namespace eyelid::run {

void ProgressMeter::Add(const Position& current, ScanProgress& progress) const {
  ++progress.file_number;
  progress.share_done += current.share * static_cast<double>(current.input->bytes) / bytes_;
  progress.footage_done += current.footage;
  progress.events += current.events;
}

void ProgressMeter::Report(const Position& current) {
  reporting_.Run([&] {
    ScanProgress progress = done_;
    for (const auto& [input, other] : in_progress_) Add(other, progress);
    progress.file = current.input->name;
    progress.position = current.position;
    progress.duration = current.duration;
    progress.second_pass = current.second_pass;
    listener_.OnProgress(progress);
  });
}

void ProgressMeter::Update(const Position& current) {
  const std::scoped_lock lock(mutex_);
  if (!current.second_pass) in_progress_[current.input] = current;
  Report(current);
}

void ProgressMeter::OnFileRead(const Position& current) {
  const std::scoped_lock lock(mutex_);
  in_progress_.erase(current.input);
  Add(current, done_);
  Report(current);
}

void ProgressMeter::OnFileDone(const storage::FileResult& file) {
  const std::scoped_lock lock(mutex_);
  listener_.OnFileDone(file);
}

}  // namespace eyelid::run
