#include "run/scan/progress_meter.h"

namespace eyelid::run {

void ProgressMeter::Add(const Position& stride, ScanProgress& progress) const {
  ++progress.file_number;
  progress.share_done += stride.share * static_cast<double>(stride.input->bytes) / bytes_;
  progress.footage_done += stride.footage;
  progress.events += stride.events;
}

void ProgressMeter::Report(const Position& stride) {
  reporting_.Run([&] {
    ScanProgress progress = done_;
    for (const auto& [input, other] : under_way_) Add(other, progress);
    progress.file = stride.input->name;
    progress.position = stride.position;
    progress.duration = stride.duration;
    progress.second_pass = stride.second_pass;
    listener_.OnProgress(progress);
  });
}

void ProgressMeter::Update(const Position& stride) {
  const std::scoped_lock lock(mutex_);
  if (!stride.second_pass) under_way_[stride.input] = stride;
  Report(stride);
}

void ProgressMeter::OnFileRead(const Position& stride) {
  const std::scoped_lock lock(mutex_);
  under_way_.erase(stride.input);
  Add(stride, done_);
  Report(stride);
}

void ProgressMeter::OnFileDone(const storage::FileResult& file) {
  const std::scoped_lock lock(mutex_);
  listener_.OnFileDone(file);
}

}  // namespace eyelid::run
