#pragma once

#include <stop_token>

#include "serve/intake.hpp"

// Each runs on a thread of its own until it is asked to stop, and rides out any failure.

namespace limno {

/// Takes readings from the configured broker, and gives it alerts.
void run_mqtt(const MqttSettings& settings, Intake& intake, const std::stop_token& stop);

/// Sends a recipient its notices, until each is accepted.
void run_courier(const Recipient& recipient, Intake& intake, const std::stop_token& stop);

/// Sends the outbox to InfluxDB.
void run_forwarder(Intake& intake, const std::stop_token& stop);
/// InfluxDB's address for writing, with the precision that limno sends. Fails if it is not such an address.
std::string forward_address(const std::string& url);

/// Watches for silence, and applies the retention.
void run_clock(Intake& intake, const std::stop_token& stop);

/// The settings of the demo's simulated buoys, three days of their past, and their readings from now on.
void configure_demo(MonitorConfig& config);
void feed_demo_history(Intake& intake);
void run_demo_buoys(Intake& intake, const std::stop_token& stop);

}  // namespace limno
