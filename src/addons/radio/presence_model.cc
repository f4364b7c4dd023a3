#include "addons/radio/presence_model.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <opencv2/core.hpp>

#include "addons/radio/rssi_filter.h"

namespace eyelid::addons {
namespace {

// The knots lie this far apart, around each receiver's usual level. The model is flat beyond the
// outermost knots.
constexpr double kKnotSpacingDb = 5;
constexpr double kMaxKnotOffset = (PresenceModel::kKnots - 1) / 2.0;
constexpr int kWeightsPerTerm = 1 + PresenceModel::kKnots;

// Neighbouring slots are nearly the same example, so the fit needs stronger regularisation than the
// number of examples suggests.
constexpr double kRidge = 3;
constexpr double kBiasRidge = 0.01;
// This rate, applied once a slot, adapts to a shift of 6 dB within minutes. Twice it loses recall.
constexpr double kLearningRate = 0.01;
constexpr int kMaxNewtonSteps = 20;
constexpr double kConvergedStep = 0.01;
// Subjects seen in this share of the time, where scores are lowest, are taken to be someone else.
constexpr double kFarShare = 0.25;
constexpr int kAttributionRounds = 2;

// Where a level falls among the knots.
struct KnotPosition {
  KnotPosition(const PresenceModel::Term& term, const RssiLevels& levels, size_t receiver) {
    const float level = receiver < levels.size() ? levels[receiver] : kUnheardDbm;
    offset =
        std::clamp((level - term.centre_dbm) / kKnotSpacingDb, -kMaxKnotOffset, kMaxKnotOffset);
    knot = std::min(static_cast<size_t>(offset + kMaxKnotOffset), PresenceModel::kKnots - 2);
    fraction = offset + kMaxKnotOffset - static_cast<double>(knot);
  }

  double offset;
  size_t knot;
  double fraction;  // The position from 0 at `knot` to 1 at the next knot.
};

// Returns the probability that a subject in view is this tag's wearer.
double OwnShare(double probability, double others) {
  return others > 0 ? probability / (probability + (1 - probability) * others) : 1;
}

double AttributedTarget(const PresenceModel& model, const RadioExample& example) {
  if (example.seen == 0 || !IsHeard(example.levels)) return 0;
  return example.seen * OwnShare(model.Probability(example.levels), model.others);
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

// Returns the bias and then each term's slope and bends, each with its ridge penalty.
std::vector<std::pair<double*, double>> WeightsOf(PresenceModel& model) {
  std::vector<std::pair<double*, double>> weights = {{&model.bias, kBiasRidge}};
  for (PresenceModel::Term& term : model.terms) {
    weights.emplace_back(&term.slope, kRidge);
    for (double& bend : term.bends) weights.emplace_back(&bend, kRidge);
  }
  return weights;
}

double LogPosterior(PresenceModel& model, std::span<const RadioExample> examples) {
  constexpr double kMinProbability = 1e-12;
  double sum = 0;
  for (const auto& [weight, ridge] : WeightsOf(model)) sum -= ridge * *weight * *weight / 2;
  for (const RadioExample& example : examples) {
    const double seen = IsHeard(example.levels) ? example.seen : 0;
    const double anyone =
        std::clamp(std::lerp(model.Probability(example.levels), 1.0, model.others), kMinProbability,
                   1 - kMinProbability);
    sum += example.weight * (seen * std::log(anyone) + (1 - seen) * std::log(1 - anyone));
  }
  return sum;
}

// Takes one step of Fisher scoring, allowing that a subject in view is either this tag's wearer or
// someone else. Returns the largest change to a weight.
double TakeNewtonStep(PresenceModel& model, std::span<const RadioExample> examples) {
  const auto weights = WeightsOf(model);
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
    for (size_t receiver = 0; receiver < model.terms.size(); ++receiver) {
      const KnotPosition position(model.terms[receiver], example.levels, receiver);
      const int slope = 1 + kWeightsPerTerm * static_cast<int>(receiver);
      const int bend = slope + 1 + static_cast<int>(position.knot);
      features.insert(
          features.end(),
          {{slope, position.offset}, {bend, 1 - position.fraction}, {bend + 1, position.fraction}});
    }
    const double probability = model.Probability(example.levels);
    const double error = AttributedTarget(model, example) - probability;
    const double information =
        probability * (1 - probability) * (1 - model.others) * OwnShare(probability, model.others);
    for (const auto& [row, value] : features) {
      const double weighted = example.weight * value;
      gradient(row) += weighted * error;
      for (const auto& [column, other] : features)
        hessian(row, column) += weighted * other * information;
    }
  }
  cv::Mat1d step;
  cv::solve(hessian, gradient, step, cv::DECOMP_CHOLESKY);
  // A full step overshoots where the model is steep, so it is halved until the fit is no worse.
  const double before = LogPosterior(model, examples);
  for (int i = 0; i < size; ++i) *weights[i].first += step(i);
  while (cv::norm(step, cv::NORM_INF) > kConvergedStep && LogPosterior(model, examples) < before) {
    step /= 2;
    for (int i = 0; i < size; ++i) *weights[i].first -= step(i);
  }
  return cv::norm(step, cv::NORM_INF);
}

void Regress(PresenceModel& model, std::span<const RadioExample> examples) {
  double in_view = 1;  // A prior count of one for each outcome keeps the odds finite.
  double away = 1;
  for (const RadioExample& example : examples) {
    const double target = AttributedTarget(model, example);
    in_view += example.weight * target;
    away += example.weight * (1 - target);
  }
  model.usual_log_odds = std::log(in_view / away);
  for (int step = 0; step < kMaxNewtonSteps; ++step) {
    if (TakeNewtonStep(model, examples) <= kConvergedStep) return;
  }
}

double ProbabilityOfOthers(const PresenceModel& model, std::span<const RadioExample> examples) {
  struct WeightSums {
    double weight = 0;
    double seen = 0;
  };
  std::map<double, WeightSums> by_score;
  double total = 0;
  for (const RadioExample& example : examples) {
    WeightSums& sums = by_score[model.Score(example.levels)];
    sums.weight += example.weight;
    sums.seen += example.weight * example.seen;
    total += example.weight;
  }
  WeightSums far;
  for (const auto& [score, sums] : by_score) {
    if (far.weight >= kFarShare * total) break;
    far.weight += sums.weight;
    far.seen += sums.seen;
  }
  return far.weight > 0 ? far.seen / far.weight : 0;
}

}  // namespace

bool IsHeard(const RssiLevels& levels) {
  return std::ranges::any_of(levels, [](float level) { return level > kUnheardDbm; });
}

PresenceModel PresenceModel::Fit(std::span<const RadioExample> examples) {
  PresenceModel model{.terms = CentredTerms(examples)};
  Regress(model, examples);
  model.others = ProbabilityOfOthers(model, examples);
  for (int round = 0; round < kAttributionRounds && model.others > 0; ++round)
    Regress(model, examples);
  return model;
}

double PresenceModel::Score(const RssiLevels& levels) const {
  double score = bias;
  for (size_t receiver = 0; receiver < terms.size(); ++receiver) {
    const Term& term = terms[receiver];
    const KnotPosition position(term, levels, receiver);
    score += term.slope * position.offset +
             std::lerp(term.bends[position.knot], term.bends[position.knot + 1], position.fraction);
  }
  return score;
}

double PresenceModel::Probability(const RssiLevels& levels) const {
  return Sigmoid(usual_log_odds + Score(levels));
}

void PresenceModel::Update(const RadioExample& example) {
  for (size_t added = terms.size(); added < example.levels.size(); ++added)
    terms.push_back({.centre_dbm = example.levels[added]});
  const double step =
      kLearningRate * (AttributedTarget(*this, example) - Probability(example.levels));
  bias += step;
  for (size_t receiver = 0; receiver < terms.size(); ++receiver) {
    Term& term = terms[receiver];
    const KnotPosition position(term, example.levels, receiver);
    term.slope += step * position.offset;
    term.bends[position.knot] += step * (1 - position.fraction);
    term.bends[position.knot + 1] += step * position.fraction;
  }
}

}  // namespace eyelid::addons
