#include "addons/radio/presence_model.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <opencv2/core.hpp>

#include "addons/radio/rssi_filter.h"

namespace eyelid::addons {
namespace {

// The knots lie this far apart, about each receiver's usual level. Past the last, nothing changes.
constexpr double kKnotSpacingDb = 5;
constexpr double kReach = (PresenceModel::kKnots - 1) / 2.0;
constexpr int kWeightsPerTerm = 1 + PresenceModel::kKnots;

// Neighbouring slots are nearly the same example, so they need a firmer hand than their number
// says.
constexpr double kRidge = 3;
constexpr double kBiasRidge = 0.01;
// For each slot. It follows a shift of 6 dB within minutes, and twice this loses recall.
constexpr double kRate = 0.01;
constexpr int kMaxNewtonSteps = 20;
constexpr double kSettled = 0.01;
// Whatever is seen in this least likely share of the time is taken to be someone else.
constexpr double kFarShare = 0.25;
constexpr int kAttributionRounds = 2;

// Where a level falls among the knots.
struct Place {
  Place(const PresenceModel::Term& term, const RssiLevels& levels, size_t receiver) {
    const float level = receiver < levels.size() ? levels[receiver] : kUnheardDbm;
    offset = std::clamp((level - term.centre_dbm) / kKnotSpacingDb, -kReach, kReach);
    knot = std::min(static_cast<size_t>(offset + kReach), PresenceModel::kKnots - 2);
    past = offset + kReach - static_cast<double>(knot);
  }

  double offset;
  size_t knot;
  double past;  // From 0 at that knot to 1 at the next.
};

// The chance that one who is seen is this tag's wearer.
double OwnShare(double chance, double others) {
  return others > 0 ? chance / (chance + (1 - chance) * others) : 1;
}

double Attributed(const PresenceModel& curve, const RadioExample& example) {
  if (example.seen == 0 || !IsHeard(example.levels)) return 0;
  return example.seen * OwnShare(curve.Probability(example.levels), curve.others);
}

std::vector<PresenceModel::Term> CentredTerms(std::span<const RadioExample> examples) {
  std::vector<PresenceModel::Term> terms;
  std::vector<int> counts;
  for (const RadioExample& example : examples) {
    terms.resize(std::max(terms.size(), example.levels.size()), {.centre_dbm = kUnheardDbm});
    counts.resize(terms.size());
    for (size_t i = 0; i < example.levels.size(); ++i) {
      if (example.levels[i] > kUnheardDbm)
        terms[i].centre_dbm += (example.levels[i] - terms[i].centre_dbm) / ++counts[i];
    }
  }
  return terms;
}

// The bias, and then each term's slope and bends, with the ridge that holds each.
std::vector<std::pair<double*, double>> WeightsOf(PresenceModel& curve) {
  std::vector<std::pair<double*, double>> weights = {{&curve.bias, kBiasRidge}};
  for (PresenceModel::Term& term : curve.terms) {
    weights.emplace_back(&term.slope, kRidge);
    for (double& bend : term.bends) weights.emplace_back(&bend, kRidge);
  }
  return weights;
}

double LogPosterior(PresenceModel& curve, std::span<const RadioExample> examples) {
  constexpr double kMinChance = 1e-12;
  double sum = 0;
  for (const auto& [weight, ridge] : WeightsOf(curve)) sum -= ridge * *weight * *weight / 2;
  for (const RadioExample& example : examples) {
    const double seen = IsHeard(example.levels) ? example.seen : 0;
    const double anyone =
        std::clamp(std::lerp(curve.Probability(example.levels), 1.0, curve.others), kMinChance,
                   1 - kMinChance);
    sum += example.weight * (seen * std::log(anyone) + (1 - seen) * std::log(1 - anyone));
  }
  return sum;
}

// By Fisher scoring, where what is seen is this tag's wearer or someone else. Returns the largest
// change that it made.
double TakeNewtonStep(PresenceModel& curve, std::span<const RadioExample> examples) {
  const auto weights = WeightsOf(curve);
  const int size = static_cast<int>(weights.size());
  cv::Mat1d hessian(size, size, 0.0);
  cv::Mat1d gradient(size, 1);
  for (int i = 0; i < size; ++i) {
    const auto& [weight, ridge] = weights[i];
    hessian(i, i) = ridge;
    gradient(i) = -ridge * *weight;
  }
  std::vector<std::pair<int, double>> features;
  for (const RadioExample& example : examples) {
    features = {{0, 1}};
    for (size_t receiver = 0; receiver < curve.terms.size(); ++receiver) {
      const Place place(curve.terms[receiver], example.levels, receiver);
      const int slope = 1 + kWeightsPerTerm * static_cast<int>(receiver);
      const int bend = slope + 1 + static_cast<int>(place.knot);
      features.insert(features.end(),
                      {{slope, place.offset}, {bend, 1 - place.past}, {bend + 1, place.past}});
    }
    const double chance = curve.Probability(example.levels);
    const double error = Attributed(curve, example) - chance;
    const double information =
        chance * (1 - chance) * (1 - curve.others) * OwnShare(chance, curve.others);
    for (const auto& [row, value] : features) {
      const double weighted = example.weight * value;
      gradient(row) += weighted * error;
      for (const auto& [column, other] : features)
        hessian(row, column) += weighted * other * information;
    }
  }
  cv::Mat1d step;
  cv::solve(hessian, gradient, step, cv::DECOMP_CHOLESKY);
  // A whole step overshoots where the curve is steep.
  const double before = LogPosterior(curve, examples);
  for (int i = 0; i < size; ++i) *weights[i].first += step(i);
  while (cv::norm(step, cv::NORM_INF) > kSettled && LogPosterior(curve, examples) < before) {
    step /= 2;
    for (int i = 0; i < size; ++i) *weights[i].first -= step(i);
  }
  return cv::norm(step, cv::NORM_INF);
}

void Regress(PresenceModel& curve, std::span<const RadioExample> examples) {
  double in_view = 1;  // One of each beforehand keeps the odds finite.
  double away = 1;
  for (const RadioExample& example : examples) {
    const double target = Attributed(curve, example);
    in_view += example.weight * target;
    away += example.weight * (1 - target);
  }
  curve.usual_log_odds = std::log(in_view / away);
  for (int step = 0; step < kMaxNewtonSteps; ++step) {
    if (TakeNewtonStep(curve, examples) <= kSettled) return;
  }
}

double ChanceOfOthers(const PresenceModel& curve, std::span<const RadioExample> examples) {
  struct Tally {
    double weight = 0;
    double seen = 0;
  };
  std::map<double, Tally> by_score;
  double total = 0;
  for (const RadioExample& example : examples) {
    Tally& tally = by_score[curve.Score(example.levels)];
    tally.weight += example.weight;
    tally.seen += example.weight * example.seen;
    total += example.weight;
  }
  Tally far;
  for (const auto& [score, tally] : by_score) {
    if (far.weight >= kFarShare * total) break;
    far.weight += tally.weight;
    far.seen += tally.seen;
  }
  return far.weight > 0 ? far.seen / far.weight : 0;
}

}  // namespace

bool IsHeard(const RssiLevels& levels) {
  return std::ranges::any_of(levels, [](float level) { return level > kUnheardDbm; });
}

PresenceModel PresenceModel::Fit(std::span<const RadioExample> examples) {
  PresenceModel curve{.terms = CentredTerms(examples)};
  Regress(curve, examples);
  curve.others = ChanceOfOthers(curve, examples);
  for (int round = 0; round < kAttributionRounds && curve.others > 0; ++round)
    Regress(curve, examples);
  return curve;
}

double PresenceModel::Score(const RssiLevels& levels) const {
  double score = bias;
  for (size_t receiver = 0; receiver < terms.size(); ++receiver) {
    const Term& term = terms[receiver];
    const Place place(term, levels, receiver);
    score += term.slope * place.offset +
             std::lerp(term.bends[place.knot], term.bends[place.knot + 1], place.past);
  }
  return score;
}

double PresenceModel::Probability(const RssiLevels& levels) const {
  return Sigmoid(usual_log_odds + Score(levels));
}

void PresenceModel::Update(const RadioExample& example) {
  for (size_t added = terms.size(); added < example.levels.size(); ++added)
    terms.push_back({.centre_dbm = example.levels[added]});
  const double step = kRate * (Attributed(*this, example) - Probability(example.levels));
  bias += step;
  for (size_t receiver = 0; receiver < terms.size(); ++receiver) {
    Term& term = terms[receiver];
    const Place place(term, example.levels, receiver);
    term.slope += step * place.offset;
    term.bends[place.knot] += step * (1 - place.past);
    term.bends[place.knot + 1] += step * place.past;
  }
}

}  // namespace eyelid::addons
