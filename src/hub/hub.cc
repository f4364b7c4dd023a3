#include "hub/hub.h"

#include <algorithm>
#include <deque>
#include <stdexcept>
#include <utility>

#include "learn/learner.h"

namespace eyelid {
namespace {

// Answers whose track update has not come after this many others will never get one.
constexpr size_t kMostAwaited = 64;

}  // namespace

// All that the hub keeps for one camera.
struct Hub::Pupil {
  struct Awaited {
    QuestionId id;
    Observation observation;
    std::shared_ptr<const View> view;
  };

  std::map<uint64_t, uint64_t> next_sequence_by_boot;
  std::deque<Awaited> awaited;
  std::vector<Observation> log;
  std::optional<std::string> failure;
  std::optional<Learner> learner;
};

Hub::Hub(Teacher& teacher, const Wanted& wanted, const HubOptions& options, HubEnd& link)
    : teacher_(teacher), wanted_(wanted), options_(options), link_(link) {}
Hub::~Hub() = default;

Hub::Pupil& Hub::PupilFor(const std::string& camera) {
  std::unique_ptr<Pupil>& pupil = pupils_[camera];
  if (!pupil) pupil = std::make_unique<Pupil>();
  return *pupil;
}

bool Hub::Poll() {
  bool received = false;
  while (const std::optional<ToHub> message = link_.Receive()) {
    received = true;
    std::visit([this](const auto& content) { Handle(content); }, *message);
  }
  return received;
}

void Hub::Handle(const Question& question) {
  Pupil& pupil = PupilFor(question.id.camera);
  uint64_t& next_sequence = pupil.next_sequence_by_boot[question.id.boot];
  if (question.id.sequence < next_sequence) return;  // Delivered twice.
  next_sequence = question.id.sequence + 1;

  Answer answer{.id = question.id};
  try {
    const Stopwatch stopwatch(costs_.teacher_s);
    for (const Detection& detection : teacher_.Detect({.picture = question.picture.get(),
                                                       .source = question.source,
                                                       .frame_number = question.frame_number,
                                                       .time = question.view->time})) {
      answer.findings.push_back(wanted_.Judge(detection));
    }
    ++costs_.frames_taught;
    pupil.awaited.push_back({.id = question.id,
                             .observation = {.time = question.view->time,
                                             .frame_number = question.frame_number,
                                             .reason = question.reason,
                                             .probability = question.probability,
                                             .findings = answer.findings},
                             .view = question.view});
    if (pupil.awaited.size() > kMostAwaited) pupil.awaited.pop_front();
  } catch (const std::runtime_error& error) {
    pupil.failure = error.what();
    answer.failed = true;
  }
  link_.Send(std::move(answer));
}

void Hub::Handle(const TrackUpdate& update) {
  Pupil& pupil = PupilFor(update.id.camera);
  const auto match = std::ranges::find(pupil.awaited, update.id, &Pupil::Awaited::id);
  if (match == pupil.awaited.end()) return;
  Observation& observation = pupil.log.emplace_back(std::move(match->observation));
  static_cast<TrackChanges&>(observation) = update.changes;
  const std::shared_ptr<const View> view = match->view;
  pupil.awaited.erase(match);
  if (!options_.train_gates || observation.reason == Reason::kStill) return;

  const Stopwatch stopwatch(costs_.training_s);
  if (!pupil.learner) pupil.learner.emplace(options_.seed);
  Learner& learner = *pupil.learner;
  Example example(view, observation.sightings);
  const bool missed = observation.reason == Reason::kAudit && example.occupied();
  learner.Add(std::move(example), missed);
  if (!learner.WantsToTrain()) return;
  GateWeights weights = learner.Train();
  ++costs_.gates_trained;
  link_.Send(GateUpdate{.camera = update.id.camera,
                        .version = learner.gates_trained(),
                        .weights = std::move(weights)});
}

std::vector<Observation> Hub::TakeLog(const std::string& camera) {
  return std::exchange(PupilFor(camera).log, {});
}

std::optional<std::string> Hub::TakeFailure(const std::string& camera) {
  return std::exchange(PupilFor(camera).failure, std::nullopt);
}

void Hub::Forget(const std::string& camera) { pupils_.erase(camera); }

}  // namespace eyelid
