-- One row per document and similar training document. A document's weights sum to 1.
create or replace table neighbour_weights as
select
    doc_id,
    row_no,
    rank,
    similarity,
    (pow(similarity, 2) / sum(pow(similarity, 2)) over (partition by doc_id))::float as weight
from neighbours;
