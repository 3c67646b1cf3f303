#pragma once

#include "engine/http/Message.h"
#include "engine/placeholders/Masker.h"
#include "engine/policy/Policy.h"

#include <deque>

namespace cordon {

struct HeldSecret {
    const SecretBinding* binding = nullptr;
    std::string placeholder;

    [[nodiscard]] const std::string& name() const { return binding->name; }
    /// In a header in which it would be swapped.
    [[nodiscard]] bool isIn(const Headers& headers) const;
};

/// The secrets for which a sandbox has placeholders.
class HeldSecrets {
public:
    /// `placeholders` is by name. `policy` must outlive this.
    HeldSecrets(const Policy& policy, const std::map<std::string, std::string>& placeholders);

    [[nodiscard]] const std::vector<HeldSecret>& all() const { return m_all; }
    [[nodiscard]] std::vector<const HeldSecret*> boundTo(const Endpoint& endpoint) const;

private:
    const Policy& m_policy;
    std::vector<HeldSecret> m_all;
};

/// What a warden hides: the latest values of each secret, revoked ones too, and the Basic
/// credentials that it made of them.
class KnownValues {
public:
    static constexpr std::size_t maxOfEach = 8;

    void addValue(const HeldSecret& secret, const std::string& value);
    void addBasic(const Mask& credentials);
    /// It also hides what is added later.
    [[nodiscard]] Masker masker() const { return Masker{m_masks}; }

private:
    struct Entry {
        std::string key;
        MaskList masks;
    };
    void add(std::deque<Entry>& latest, const std::string& key,
             const std::function<MaskList()>& make);

    /// By name, and the Basic credentials under the empty one.
    std::map<std::string, std::deque<Entry>> m_latest;
    std::shared_ptr<MaskList> m_masks = std::make_shared<MaskList>();
};

} // namespace cordon
