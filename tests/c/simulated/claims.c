/* The claims that keep downloads off the source of a medium upload. */
#include "staging/claims.h"

#include "check.h"

CASE(downloads_claim_nothing_until_staging_begins) {
    EQUAL(claim_destination(100, 100), 0);
    claims_begin();
    TRUE(claim_destination(100, 100));
}

CASE(a_source_is_refused_only_where_a_download_writes) {
    claims_begin();
    const Claim download = claim_destination(100, 100);
    TRUE(claim_source(0, 100) && claim_source(200, SIZE_MAX));
    TRUE(!claim_source(0, 101) && !claim_source(199, SIZE_MAX) && !claim_source(150, 1));
    claim_release(download);
    TRUE(claim_source(150, 1) && claim_source(150, 1));
}

CASE(a_download_breaks_only_the_claims_that_it_overlaps) {
    claims_begin();
    const Claim overlapped = claim_source(0, 101);
    const Claim beside = claim_source(200, 100);
    claim_release(claim_destination(100, 100));
    TRUE(claim_is_broken(overlapped) && !claim_is_broken(beside));
    claim_release(overlapped);
    EQUAL(claim_source(0, 101), overlapped);
    TRUE(!claim_is_broken(overlapped));
}

CASE(downloads_beyond_the_table_still_keep_uploads_off) {
    enum {
        MANY = 100
    };
    Claim downloads[MANY];
    claims_begin();
    const Claim early = claim_source(MANY - 1, 1);
    for (uintptr_t i = 0; i < MANY; i++)
        downloads[i] = claim_destination(i, 1);
    TRUE(claim_is_broken(early));
    for (int i = 0; i < MANY - 1; i++)
        claim_release(downloads[i]);
    TRUE(!claim_source(MANY - 1, 1));
    claim_release(downloads[MANY - 1]);
    TRUE(claim_source(MANY - 1, 1));
}
