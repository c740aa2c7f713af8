create or replace macro checked_statistics() as ( -- noqa: PRS
    select
        case
            when is_current then true
            else error('the stored statistics are out of date; reset variable stored_statistics')
        end
    from statistics_state
);

comment on macro checked_statistics is -- noqa: PRS
'True, or an error if the stored statistics are out of date.';
