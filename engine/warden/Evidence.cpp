#include "engine/warden/Evidence.h"

#include "engine/journal/MirrorLog.h"
#include "engine/policy/Policy.h"
#include "engine/warden/Plan.h"

namespace cordon {

PushEvidence pushEvidenceFor(const Plan& plan, const Policy& policy)
{
    PushEvidence evidence{.locked = policy.files.locked};
    for (const Share& share : plan.shares) {
        evidence.folders.emplace_back(share.host);
        if (!share.mirror.empty())
            evidence.folders.push_back(Path{share.mirror} / mirrorTreeName);
    }
    return evidence;
}

} // namespace cordon
