#include "transport/local_broker.h"

#include <algorithm>

namespace eyelid::transport {

class LocalBroker::Client : public Bus {
 public:
  Client(LocalBroker& broker, ClientOptions client_options)
      : broker_(broker), membership_(std::move(client_options)) {
    const std::scoped_lock lock(broker_.mutex_);
    broker_.members_.insert(this);
    for (const auto& [topic, post] : broker_.retained_) Offer(post);
  }
  Client(const Client&) = delete;
  Client& operator=(const Client&) = delete;
  ~Client() override {
    broker_.Publish(membership_.will);
    const std::scoped_lock lock(broker_.mutex_);
    broker_.members_.erase(this);
  }

  void Publish(Message post) override { broker_.Publish(post); }

  void Offer(const Message& post) {
    if (std::ranges::any_of(membership_.subscriptions, [&](const std::string& filter) {
          return TopicMatches(filter, post.topic);
        })) {
      Enqueue(post);
    }
  }

 private:
  LocalBroker& broker_;
  ClientOptions membership_;
};

std::unique_ptr<Bus> LocalBroker::Connect(ClientOptions client_options) {
  return std::make_unique<Client>(*this, std::move(client_options));
}

void LocalBroker::Publish(const Message& post) {
  const std::scoped_lock lock(mutex_);
  if (post.delivery == Message::Delivery::kRetained) retained_[post.topic] = post;
  for (Client* member : members_) member->Offer(post);
}

}  // namespace eyelid::transport
