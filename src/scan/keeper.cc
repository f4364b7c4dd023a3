#include "scan/keeper.h"

#include <fmt/format.h>

namespace eyelid {
namespace {

// A handful of pictures is a look at some files, and not a camera to remember.
constexpr size_t kLeastPicturesToKeep = 8;

}  // namespace

Keeper::Keeper(std::filesystem::path folder, Task task, ScanEntry scan)
    : folder_(std::move(folder)), task_(std::move(task)), scan_(std::move(scan)) {}

Store& Keeper::store() {
  if (!store_) store_ = std::make_unique<Store>(folder_);
  return *store_;
}

void Keeper::GiveUp(const std::exception& error) {
  notices_.push_back(
      fmt::format("What was learned is not being kept in {}: {}.", folder_.string(), error.what()));
  folder_.clear();
}

std::unique_ptr<Learner> Keeper::Resume(const CameraClues& clues, const LearnerOptions& options,
                                        Store::Slot& slot, std::string& warmed_by) {
  if (folder_.empty()) return MakeLearner(options);
  try {
    const std::optional<StoredGate> stored = store().Find(clues, task_);
    if (!stored && slot.gate == 0) return MakeLearner(options);
    const int64_t gate = slot.gate != 0 ? slot.gate : stored.value().id;
    try {
      std::unique_ptr<Learner> learner = MakeLearner(options, store().Load(gate));
      if (stored && learner->gate()) warmed_by = stored->camera;
      return learner;
    } catch (const std::invalid_argument&) {
      notices_.push_back(fmt::format(
          "What was learned for \"{}\" is damaged, so it is being learned again.", clues.name));
      store().Clear(gate);
    }
  } catch (const std::runtime_error& error) {
    GiveUp(error);
  }
  return MakeLearner(options);
}

void Keeper::Keep(const CameraClues& clues, const Learner& learner, const GateResult& result,
                  Store::Slot& slot) {
  if (folder_.empty() || result.taught == 0) return;
  const std::optional<Memory> memory = learner.Remember();
  if (!memory) return;
  if (clues.medium == Medium::kPictures && clues.naming != Naming::kByUser &&
      memory->examples.size() < kLeastPicturesToKeep)
    return;
  ScanEntry scan = scan_;
  scan.analysed = result.analysed;
  scan.taught = result.taught;
  scan.gates_trained = result.trained;
  scan.audit = result.audit;
  try {
    store().Save(clues, task_, *memory, scan, slot);
  } catch (const std::runtime_error& error) {
    GiveUp(error);
  }
}

}  // namespace eyelid
