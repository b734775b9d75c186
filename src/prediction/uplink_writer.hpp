#pragma once

#include "prediction/predictor.hpp"

namespace ft::detail {

/// Writes a client's packets: the commands and presses that the server is not known to have, and
/// the inputs that can still be on time.
class UplinkWriter {
public:
    explicit UplinkWriter(Predictor& predictor) : predictor_(predictor) {}

    /// Empty if there is nothing to send, or it is not time yet.
    Bytes write(const Timeline& timeline);
    void note_sent();
    void settle(Fate fate);

private:
    bool write_inputs(PredictedActor& member, Tick first_hopeful);
    bool try_write(const InputRun& run, const InputTrack& track);

    Predictor& predictor_;
    BitWriter out_;
    Tick written_until_ = never;
    Tick received_until_ = never;
    bool complete_ = false;  // Whether the last packet had room for every press.
    Ring<Tick> in_flight_;
};

}  // namespace ft::detail
