#include "addons/wake/tag_report.h"

#include <algorithm>

namespace eyelid::addons {
namespace {

using Tag = WakeReport::Tag;

RssiLevels UsualLevels(const PresenceModel& curve, const std::deque<RssiLevels>& visits) {
  RssiLevels usual;
  for (size_t receiver = 0; receiver < curve.terms.size(); ++receiver) {
    double sum_dbm = curve.terms[receiver].centre_dbm;
    for (const RssiLevels& levels : visits)
      sum_dbm += receiver < levels.size() ? levels[receiver] : kUnheardDbm;
    usual.push_back(static_cast<float>(sum_dbm / static_cast<double>(visits.size() + 1)));
  }
  return usual;
}

std::vector<float> ChancesAlong(const PresenceModel& curve, RssiLevels levels, size_t receiver) {
  std::vector<float> chances;
  for (size_t point = 0; point < Tag::kPoints; ++point) {
    levels[receiver] = kUnheardDbm + Tag::kStepDb * static_cast<float>(point);
    chances.push_back(static_cast<float>(curve.Probability(levels)));
  }
  return chances;
}

}  // namespace

Tag DescribeTag(const std::string& name, const TagLearner& pupil, const RssiLevels& now,
                std::span<const WakeReport::Receiver> receivers) {
  const TagState& lesson = pupil.state();
  Tag tag{.name = name,
          .learned = lesson.trusted,
          .visits = lesson.visits,
          .predicted = lesson.predicted};
  size_t chosen = std::ranges::max_element(now) - now.begin();
  if (lesson.model) {
    tag.wake_chance = static_cast<float>(pupil.WakeProbability());
    const RssiLevels usual = UsualLevels(*lesson.model, lesson.recent_visit_levels);
    float widest = -1;
    for (size_t receiver = 0; receiver < usual.size(); ++receiver) {
      std::vector<float> chances = ChancesAlong(*lesson.model, usual, receiver);
      const auto [least, most] = std::ranges::minmax(chances);
      if (most - least <= widest) continue;
      widest = most - least;
      chosen = receiver;
      tag.chances = std::move(chances);
    }
  }
  if (chosen < receivers.size()) tag.receiver = receivers[chosen].name;
  if (chosen < now.size()) tag.level_dbm = now[chosen];
  return tag;
}

}  // namespace eyelid::addons
