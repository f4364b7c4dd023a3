#include "scan/site.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "track/resemblance.h"

namespace eyelid {
namespace {

// Enough for day, night and pictures on a few cameras whose files alternate. Each holds a buffer.
constexpr size_t kMostOpen = 6;

}  // namespace

Site::Site(Teacher& teacher, const Wanted& wanted, const ScanOptions& options, Keeper& keeper,
           Zoning zoning, uint64_t first_boot)
    : options_(options),
      keeper_(keeper),
      zoning_(std::move(zoning)),
      hub_(teacher, wanted, link_),
      boots_(first_boot) {}

void Site::Recall(const Input& input, const StationRecord& record, std::vector<Image> views) {
  Station& station = stations_.emplace_back();
  station.clues = {.name = input.camera,
                   .naming = input.naming,
                   .medium = record.gate.medium,
                   .size = record.size};
  station.result = {.camera = record.gate.camera, .medium = record.gate.medium};
  station.record = record;
  station.views = std::move(views);
}

bool Site::Recognises(const Station& station, const Image& view) const {
  const auto same = [&](const Image& known) { return SamePlace(view, known); };
  if (station.camera && same(station.camera->background())) return true;
  const Learner* learner = hub_.LearnerOf(station.address);
  const std::optional<Gate> gate = learner != nullptr ? learner->gate() : std::nullopt;
  return std::ranges::any_of(station.views, same) ||
         (gate && std::ranges::any_of(gate->views, same));
}

Site::Station& Site::For(const Input& input, Medium medium, const Frame& first,
                         std::optional<int> known_view) {
  CameraClues clues{
      .name = input.camera, .naming = input.naming, .medium = medium, .view = BlankThumbnail()};
  const bool by_view = medium == Medium::kVideo && input.naming != Naming::kByUser;
  if (medium == Medium::kVideo)
    clues.size = fmt::format("{}x{}", first.DisplaySize().width, first.DisplaySize().height);
  bool scaled = false;
  const auto view = [&]() -> const Image& {
    if (!std::exchange(scaled, true)) Scaler().Scale(first, clues.view);
    return clues.view;
  };
  int free_view = 0;
  for (Station& station : stations_) {
    if (station.clues.medium != medium) continue;
    free_view = std::max(free_view, station.record.view + 1);
    const bool other =
        known_view ? station.record.view != known_view
                   : by_view && (station.clues.size != clues.size || !Recognises(station, view()));
    if (other) continue;
    if (station.clues.view.pixels.empty()) station.clues.view = view();
    Open(station);
    return station;
  }
  Station& station = stations_.emplace_back();
  station.views = {view()};
  station.record = {
      .camera = input.camera, .view = known_view.value_or(free_view), .size = clues.size};
  station.clues = std::move(clues);
  station.result = {.camera = CameraName(input.camera, station.record.view), .medium = medium};
  Open(station);
  return station;
}

std::unique_ptr<Learner> Site::LearnerFor(Station& station) {
  LearnerOptions learning{.medium = station.clues.medium,
                          .recall = options_.recall.value_or(kDefaultRecall),
                          .seed = options_.camera.seed};
  if (options_.camera.gate == GateMode::kPublished) {
    learning.published.emplace();
    return MakeLearner(learning);
  }
  if (!options_.Learns()) return nullptr;
  std::string warmed_by;
  std::unique_ptr<Learner> learner =
      keeper_.Resume(station.clues, learning, station.slot, warmed_by);
  if (station.result.analysed == 0) station.result.warmed_by = warmed_by;
  return learner;
}

Camera& Site::Open(Station& station) {
  open_.remove(&station);
  if (open_.size() == kMostOpen) Save(*open_.back(), true);
  open_.push_front(&station);
  if (station.camera) return *station.camera;

  CameraOptions options = options_.camera;
  options.medium = station.clues.medium;
  options.footholds = zoning_.footholds();
  if (options.gate == GateMode::kLearned) {
    options.skip_pictures = options_.recall.has_value();
    if (!options_.Learns()) options.gate = GateMode::kOff;
  }
  std::unique_ptr<Learner> learner = LearnerFor(station);
  // Audits are drawn by the boot. If each scan's were the same, short files might never get one.
  const uint64_t boot = ((learner ? learner->record().answers_remembered : 0) << 16) + boots_;
  station.address = std::to_string(boots_++);
  Camera& camera =
      station.camera.emplace(station.address, boot, options, link_.Connect(station.address));
  hub_.Enrol(station.address, std::move(learner), zoning_);
  Settle(station);
  return camera;
}

void Site::UpdateResult(Station& station) {
  GateResult& result = station.result;
  const Learner* learner = hub_.LearnerOf(station.address);
  if (learner == nullptr) return;
  const LearnerRecord now = learner->record();
  const LearnerRecord before = std::exchange(station.counted, now);
  result.trained += now.gates_trained - before.gates_trained;
  result.refused += now.gates_refused - before.gates_refused;
  result.distilled += now.gates_distilled - before.gates_distilled;
  const std::optional<Gate> gate = learner->gate();
  result.doubt = gate ? gate->doubt : Doubt::kUntrained;
  if (!gate) return;
  result.threshold = gate->threshold;
  result.fine = gate->fine;
  if (!gate->views.empty()) station.views = gate->views;
}

void Site::Save(Station& station, bool close) {
  UpdateResult(station);
  if (const Learner* learner = hub_.LearnerOf(station.address)) {
    keeper_.Keep(station.clues, *learner, station.result, station.slot);
    station.result.kept_as = station.slot.camera;
  }
  if (!close) return;
  hub_.Forget(station.address);
  station.camera.reset();
  station.counted = {};
  open_.remove(&station);
}

void Site::Save(bool close) {
  for (Station* station : std::list(open_)) Save(*station, close);
}

void Site::Settle(Station& station) {
  const int64_t taught_before = hub_.costs().frames_taught;
  while (hub_.Poll() || station.camera.value().Poll()) {
  }
  station.result.taught += hub_.costs().frames_taught - taught_before;
  if (const auto failure = hub_.TakeFailure(station.address)) throw std::runtime_error(*failure);
}

void Site::Settle(Station& station, Effort& effort) {
  Settle(station);
  const Audit audit = station.camera.value().TakeAudit();
  effort.audit += audit;
  station.result.audit += audit;
}

void Site::Mend(Station& station) {
  Open(station);
  hub_.Mend(station.address);
  Settle(station);
}

StationRecord Site::RecordOf(Station& station) {
  if (station.camera) UpdateResult(station);
  StationRecord record = station.record;
  record.gate = station.result;
  for (const auto count : {&GateResult::trained, &GateResult::refused, &GateResult::distilled})
    record.gate.*count += station.record.gate.*count;
  return record;
}

}  // namespace eyelid
