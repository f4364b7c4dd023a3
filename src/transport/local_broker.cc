#include "transport/local_broker.h"

#include <algorithm>

namespace eyelid::transport {

class LocalBroker::Client : public Bus {
 public:
  Client(LocalBroker& broker, ClientOptions client_options)
      : broker_(broker), client_options_(std::move(client_options)) {
    const std::scoped_lock lock(broker_.mutex_);
    broker_.clients_.insert(this);
    for (const auto& [topic, message] : broker_.retained_) Offer(message);
  }
  Client(const Client&) = delete;
  Client& operator=(const Client&) = delete;
  ~Client() override {
    broker_.Publish(client_options_.will);
    const std::scoped_lock lock(broker_.mutex_);
    broker_.clients_.erase(this);
  }

  void Publish(Message message) override { broker_.Publish(message); }

  void Offer(const Message& message) {
    if (std::ranges::any_of(client_options_.subscriptions, [&](const std::string& filter) {
          return TopicMatches(filter, message.topic);
        })) {
      Enqueue(message);
    }
  }

 private:
  LocalBroker& broker_;
  ClientOptions client_options_;
};

std::unique_ptr<Bus> LocalBroker::Connect(ClientOptions client_options) {
  return std::make_unique<Client>(*this, std::move(client_options));
}

void LocalBroker::Publish(const Message& message) {
  const std::scoped_lock lock(mutex_);
  if (message.delivery == Message::Delivery::kRetained) retained_[message.topic] = message;
  for (Client* client : clients_) client->Offer(message);
}

}  // namespace eyelid::transport
