#include "camera/camera.h"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "track/resemblance.h"

namespace eyelid {
namespace {

constexpr uint64_t kAuditStream = 1;
// More than any teacher takes in, so that nothing is lost by shrinking first.
constexpr int kLongestPictureSidePx = 1920;
// Questions unanswered for longer than this many others are given up.
constexpr size_t kMostPending = 64;

// A cell is steady once it has changed by less than noise between frames for a while.
constexpr float kNoiseLevels = 3;
constexpr Time kSteadyAfter = 600ms;
// Daylight and flicker stay under this from one frame to the next; a switch does not.
constexpr float kSuddenLightChange = 0.04F;

// Subjects that a teacher can name nearly always pass this; twigs and insects seldom do.
constexpr float kFirmLogit = 4;

// With this much of the view unlike the background, the gate has never seen the like and cannot
// be trusted to fire.
constexpr float kUpheavalLevels = 40;
constexpr size_t kUpheavalCells = kCellCount / 2;

}  // namespace

Camera::Camera(std::string name, uint64_t boot, const CameraOptions& options, CameraEnd& link)
    : next_id_{.camera = std::move(name), .boot = boot},
      options_(options),
      link_(link),
      random_(options.seed, kAuditStream + 2 * boot),
      asking_(options, random_) {
  options.Validate();
}

void Camera::BeginClip(std::string source, double frame_rate) {
  source_ = std::move(source);
  now_.frame = best_.frame = {};
  tracker_ = {};
  CameraOptions for_clip = options_;
  for_clip.fps = std::min(options_.fps, frame_rate);
  asking_ = {for_clip, random_};
  motion_.Reset();
  restlessness_.Loosen();
  pending_.clear();
}

void Camera::NoteSteadiness() {
  const CellScores changes = CellDifferences(now_.view.thumbnail, previous_);
  if (LightChange(now_.view.thumbnail, previous_) > kSuddenLightChange) {
    light_settles_ = now_.view.time + kSteadyAfter;
    relit_ = true;
  }
  for (int cell = 0; cell < kCellCount; ++cell) {
    if (changes[cell] > kNoiseLevels) last_changed_[cell] = now_.view.time;
    now_.steady[cell] = now_.view.time - last_changed_[cell] >= kSteadyAfter;
  }
}

void Camera::RunGate() {
  View& view = now_.view;
  view.fired.reset();
  now_.score = 0;
  if (options_.gate == GateMode::kMotion) {
    const Size size = now_.frame.DisplaySize();
    const int columns = std::max(1, MotionDetector::kRows * size.width / size.height);
    if (motion_picture_.width != columns) motion_picture_ = {columns, MotionDetector::kRows};
    motion_scaler_.Scale(now_.frame, motion_picture_);
    view.fired = motion_.Detect(motion_picture_);
    now_.score = static_cast<float>(view.fired.count());
  } else if (network_) {
    EncodeInput(view, input_);
    const CellScores logits = network_->Score(input_);
    view.fired = Fired(logits);
    now_.score = std::ranges::max(logits);
  }
}

void Camera::Look(const Frame& frame) {
  const bool first = !now_.frame.pixels;
  View& view = now_.view;
  std::swap(previous_, view.thumbnail);
  scaler_.Scale(frame, view.thumbnail);
  now_.frame = frame;
  view.time = frame.time;
  if (first) {
    background_.Replace(view.thumbnail, ~Cells());
    last_changed_.fill(frame.time);
    previous_ = view.thumbnail;
    light_settles_ = {};
    relit_ = false;
  }
  view.background = background_.picture();
  view.restlessness = restlessness_.levels();
  NoteSteadiness();
  RunGate();

  Situation situation{.time = frame.time,
                      .has_gate = network_ || options_.gate == GateMode::kMotion,
                      .fired = view.fired,
                      .faint = network_ && view.fired.any() && now_.score < kFirmLogit,
                      .subjects = tracker_.subject_cells(),
                      .light_changing = frame.time < light_settles_,
                      .scenery_disturbed = tracker_.SceneryDisturbed(view),
                      .awaiting_answer = !pending_.empty()};
  if (network_ && view.fired.none()) {
    CellScores changes = CellDifferences(view.thumbnail, view.background);
    for (float& change : changes) change -= kUpheavalLevels;
    if (Fired(changes).count() > kUpheavalCells) situation.fired = Fired(changes);
  }
  if (situation.fired.any() && (!best_.frame.pixels || now_.score >= best_.score)) best_ = now_;

  if (const std::optional<Decision> decision = asking_.Decide(situation)) {
    Ask(decision->best_frame && best_.frame.pixels ? best_ : now_, *decision);
  }
  if (asking_.auditable()) ++frames_skipped_;
  // During a visit, what fires is the subjects on their way from where they were last seen.
  const Cells& subjects = tracker_.subject_cells();
  const Cells held = subjects.any() ? subjects | view.fired : Cells();
  background_.Update(view.thumbnail, held);
  if (!first && !situation.light_changing) restlessness_.Update(view.thumbnail, previous_, held);
}

void Camera::EndClip() {
  if (now_.frame.pixels && asking_.WantsLastFrame(now_.view.time)) {
    Ask(now_, {.reason = Reason::kClosing});
  }
}

void Camera::LookAtStill(std::string source, const Frame& frame) {
  source_ = std::move(source);
  Ask({.frame = frame}, {.reason = Reason::kStill});
}

void Camera::Ask(const Moment& moment, const Decision& decision) {
  const auto view = std::make_shared<const View>(moment.view);
  link_.Send(Question{
      .id = next_id_,
      .source = source_,
      .frame_number = moment.frame.number,
      .reason = decision.reason,
      .probability = decision.probability,
      .gate_version = gate_version_,
      .picture = std::make_shared<const Image>(ToImage(moment.frame, kLongestPictureSidePx)),
      .view = view});
  pending_.push_back({.sequence = next_id_.sequence++,
                      .view = decision.reason == Reason::kStill ? nullptr : view,
                      .steady = moment.steady});
  if (pending_.size() > kMostPending) pending_.pop_front();
  best_.frame = {};
}

bool Camera::Poll() {
  bool received = false;
  while (std::optional<ToCamera> message = link_.Receive()) {
    received = true;
    std::visit([this](auto& content) { Handle(std::move(content)); }, *message);
  }
  return received;
}

void Camera::Handle(const Answer& answer) {
  const auto match = std::ranges::find(pending_, answer.id.sequence, &Pending::sequence);
  if (answer.id.boot != next_id_.boot || match == pending_.end()) return;
  const Pending asked = std::move(*match);
  // Tracks only move forward in time, so an answer overtaken by this one is of no more use.
  pending_.erase(pending_.begin(), match + 1);
  if (answer.failed) return;

  Tracker::Outcome outcome;
  if (asked.view) {
    outcome = tracker_.Update(asked.view, answer.findings);
    asking_.Hear(asked.view->time, outcome.changes);
    Absorb(asked, outcome);
  }
  link_.Send(TrackUpdate{.id = answer.id, .changes = std::move(outcome.changes)});
}

// A change that has settled, with nothing wanted in it, is a lamp or a moved chair. Taking it into
// the background at once saves asking about it until it fades in.
void Camera::Absorb(const Pending& asked, const Tracker::Outcome& outcome) {
  // After a change of light the old background is of no use anywhere: not in leaves, which are
  // never steady, and not behind a subject.
  if (relit_ && asked.view->time >= light_settles_) {
    relit_ = false;
    background_.Replace(asked.view->thumbnail, ~Cells());
    return;
  }
  Cells occupied = tracker_.subject_cells();
  for (const Sighting& sighting : outcome.changes.sightings) {
    if (sighting.Active()) occupied |= CellsUnder(sighting.box);
  }
  background_.Replace(asked.view->thumbnail, outcome.settled | (asked.steady & ~Widened(occupied)));
}

void Camera::Handle(GateUpdate update) {
  if (update.version <= gate_version_) return;
  gate_version_ = update.version;
  try {
    network_.emplace(std::move(update.weights));
  } catch (const std::invalid_argument&) {
    network_.reset();  // Fail open: with no gate, frames are sent.
  }
}

bool Camera::Recognises(const Frame& frame) {
  Image thumbnail = BlankThumbnail();
  scaler_.Scale(frame, thumbnail);
  return SameView(thumbnail, background_.picture());
}

}  // namespace eyelid
