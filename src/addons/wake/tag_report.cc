#include "addons/wake/tag_report.h"

#include <algorithm>

namespace eyelid::addons {
namespace {

using Tag = WakeReport::Tag;

RssiLevels UsualLevels(const PresenceModel& model, const std::deque<RssiLevels>& visits) {
  RssiLevels usual;
  for (size_t receiver = 0; receiver < model.terms.size(); ++receiver) {
    double sum_dbm = model.terms[receiver].centre_dbm;
    for (const RssiLevels& levels : visits)
      sum_dbm += receiver < levels.size() ? levels[receiver] : kUnheardDbm;
    usual.push_back(static_cast<float>(sum_dbm / static_cast<double>(visits.size() + 1)));
  }
  return usual;
}

std::vector<float> ProbabilitiesAlong(const PresenceModel& model, RssiLevels levels,
                                      size_t receiver) {
  std::vector<float> chances;
  for (size_t point = 0; point < Tag::kPoints; ++point) {
    levels[receiver] = kUnheardDbm + Tag::kStepDb * static_cast<float>(point);
    chances.push_back(static_cast<float>(model.Probability(levels)));
  }
  return chances;
}

}  // namespace

Tag DescribeTag(const std::string& name, const TagLearner& learner, const RssiLevels& now,
                std::span<const WakeReport::Receiver> receivers) {
  const TagState& state = learner.state();
  Tag tag{
      .name = name, .learned = state.trusted, .visits = state.visits, .predicted = state.predicted};
  size_t chosen = std::ranges::max_element(now) - now.begin();
  if (state.model) {
    tag.wake_chance = static_cast<float>(learner.WakeProbability());
    const RssiLevels usual = UsualLevels(*state.model, state.recent_visit_levels);
    float widest_range = -1;
    for (size_t receiver = 0; receiver < usual.size(); ++receiver) {
      std::vector<float> chances = ProbabilitiesAlong(*state.model, usual, receiver);
      const auto [lowest, highest] = std::ranges::minmax(chances);
      if (highest - lowest <= widest_range) continue;
      widest_range = highest - lowest;
      chosen = receiver;
      tag.chances = std::move(chances);
    }
  }
  if (chosen < receivers.size()) tag.receiver = receivers[chosen].name;
  if (chosen < now.size()) tag.level_dbm = now[chosen];
  return tag;
}

}  // namespace eyelid::addons
