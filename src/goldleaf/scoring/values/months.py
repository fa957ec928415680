"""Month and weekday names from Unicode CLDR 49, folded. Written by scripts/make_months.py."""

MONTH_NAMES = (
    """
    ene enero gen gener gennaio ianuarie jaanuar jan janeiro janner januar januara januari januarie
    january január januára janv janvaris janvier janvāris jän jänner leden ledna ocak sausio sausis
    styczen styczeń stycznia tammikuu tammikuuta yanvar ιανουάριοσ ιανουαρίου студзень студзеня
    січень січня янв январь января януари јануар қаң қаңтар қаңтары ינואר يناير
    """,
    """
    feb febbraio feber febr febrer febrero februar februara februari februarie februaris february
    február februára februāris fev fevereiro fevr fevral fevrier fév févr février helmikuu
    helmikuuta lutego luty subat unor unora vasario vasaris veebruar únor února şubat φεβρουάριοσ
    φεβρουαρίου ақп ақпан ақпаны лютага лютий лютого люты фебруар фев февр февраль февраля февруари
    פברואר فبراير
    """,
    """
    brezen brezna březen března kovas kovo maaliskuu maaliskuuta maart mac maerz mar marc marca
    march marcius marco marec maret mars mart martie marts marz marzec marzo març março mrt mrz
    március mär märts märz μάρτιοσ μαρτίου березень березня мар март марта нау наурыз наурызы
    сакавік сакавіка מרץ مارس
    """,
    """
    abr abril apr aprel april aprila aprile aprilie aprilis aprill apríl apríla aprīlis avr avril
    balandis balandzio balandžio duben dubna huhtikuu huhtikuuta kwiecien kwiecień kwietnia nisan
    április απρίλιοσ απριλίου апр апрель апреля април квітень квітня красавік красавіка сәу сәуір
    сәуірі אפריל أبريل
    """,
    """
    geguze geguzes gegužė gegužės kveten kvetna květen května mag maggio mai maig maijs maio maj
    maja majus may mayis mayo mei máj mája május toukokuu toukokuuta μάιοσ μαΐου май мам мамыр
    мамыры мая мај травень травня מאי مايو
    """,
    """
    birzelio birzelis birželio birželis cerven cervna czerwca czerwiec giu giugno haziran iunie iyun
    juin jun juna june junho juni junie junij junijs junio junius juny juuni jún júna június jūnijs
    kesakuu kesakuuta kesäkuu kesäkuuta červen června ιουνίου ιούνιοσ июн июнь июня мау маусым
    маусымы червень червня чэрвень чэрвеня юни јун יוני يونيو
    """,
    """
    cervence cervenec heinakuu heinakuuta heinäkuu heinäkuuta iulie iyul juil juill juillet jul jula
    julai julho juli julie julij julijs julio juliol julius july juuli júl júla július jūlijs liepa
    liepos lipca lipiec lug luglio temmuz července červenec ιουλίου ιούλιοσ июл июль июля липень
    липня ліпень ліпеня шіл шілде шілдесі юли јул יולי يوليو
    """,
    """
    ago agost agosto agustos agustus aout août aug august augusta augusti augusts augustus augusztus
    avgust ağustos elokuu elokuuta ogos rugpjucio rugpjutis rugpjūtis rugpjūčio sierpien sierpień
    sierpnia srpen srpna αυγούστου αύγουστοσ авг август августа жнівень жніўня серпень серпня там
    тамыз тамызы אוגוסט أغسطس
    """,
    """
    eylul eylül rugsejis rugsejo rugsėjis rugsėjo sentabr sep sept septembar september septembra
    septembre septembrie septembris septiembre set setembre setembro setiembre settembre syyskuu
    syyskuuta szeptember wrzesien wrzesień wrzesnia września zari září σεπτέμβριοσ σεπτεμβρίου
    верасень верасня вересень вересня сен сент сентябрь сентября септембар септември қыр қыркүйегі
    қыркүйек ספטמבר سبتمبر
    """,
    """
    ekim lokakuu lokakuuta oct october octobre octombrie octubre okt oktabr oktobar oktober oktobra
    oktobris oktoober október októbra ott ottobre out outubro pazdziernik pazdziernika październik
    października rijen rijna spalio spalis říjen října οκτωβρίου οκτώβριοσ жовтень жовтня кастрычнік
    кастрычніка окт октобар октомври октябрь октября қаз қазан қазаны אוקטובר أكتوبر
    """,
    """
    kasim lapkricio lapkritis lapkričio listopad listopada listopadu marraskuu marraskuuta noiembrie
    nov novembar november novembra novembre novembris novembro noviembre noyabr νοέμβριοσ νοεμβρίου
    листопад листопада лістапад лістапада новембар ноември ноя нояб ноябрь ноября қар қараша
    қарашасы נובמבר نوفمبر
    """,
    """
    aralik dec decembar december decembra decembre decembrie decembris dekabr desember desembre
    detsember dez dezember dezembro dic dicembre diciembre disember déc décembre grudnia grudzien
    grudzień gruodis gruodzio gruodžio joulukuu joulukuuta prosince prosinec δεκέμβριοσ δεκεμβρίου
    грудень грудня дек декабрь декабря декември децембар жел желтоқсан желтоқсаны снежань снежня
    דצמבר ديسمبر
    """,
)

WEEKDAY_NAMES = """
    ahad antradienis carsamba cetrtek ceturtdiena cetvrtak chorshanba csutortok csütörtök ctvrtek
    cuma cumartesi czwartek di dienstag dijous dilluns dim dimanche dimarts dimecres dinsdag
    dissabte diumenge divendres do dom domenica domingo donderdag donnerstag duminica duminică
    dushanba esmaspaev esmaspäev fr fredag freitag fri friday gio giovedi giovedì hetfo hétfő isnin
    jeu jeudi joi jue jueves juma jumaat jumat kamis kedd keskiviikko keskiviikkona ketvirtadienis
    khamis kolmapaev kolmapäev lauantai lauantaina laupaev laupäev lordag lun lundi lunedi lunedì
    lunes luni lördag lørdag ma maanantai maanantaina maandag mandag mar mardi martedi martedì
    martes marti marți mer mercoledi mercoledì mercredi mi mie miercoles miercuri minggu mittwoch
    mié miércoles mo mon monday montag måndag nedela nedele nedelja nedeľa neděle neljapaev
    neljapäev niedziela onsdag otrdiena patek payshanba pazar pazartesi penktadienis pentek
    perjantai perjantaina persembe perşembe petak petek piatek piatok piektdiena pirmadienis
    pirmdiena piątek pondeli pondelok pondělí ponedeljak ponedeljek poniedzialek poniedziałek
    puhapaev pátek péntek pühapäev qua quarta qui quinta rabu reede sa sab sabado sabato sabtu sali
    sam sambata samedi samstag sat saterdag saturday seg segunda sekmadienis selasa senin seshanba
    sestadienis sestdiena sex sexta shanba so sobota sondag sonntag sreda sroda streda stvrtok
    středa subota sun sunday sunnuntai sunnuntaina svetdiena svētdiena szerda szombat sáb sábado
    sâmbătă söndag søndag teisipaev teisipäev ter terca terça thu thur thurs thursday tiistai
    tiistaina tirsdag tisdag torek torsdag torstai torstaina treciadienis tresdiena trečiadienis
    trešdiena tue tues tuesday utery utorak utorok vasarnap vasárnap ven vendredi venerdi venerdì
    vie viernes vineri vr vrijdag vrydag wed wednesday weds wo woensdag wtorek yakshanba za zaterdag
    zo zondag çarşamba úterý četrtek četvrtak čtvrtek środa šeštadienis štvrtok δευτέρα κυριακή
    πέμπτη παρασκευή σάββατο τετάρτη τρίτη аўторак бейсенбі бс воскресенье вс вт вторник вівторок дс
    дүйсенбі жексенбі жм жс жұма неделя недеља неділя нядзеля панядзелак петак петък пн понеделник
    понедельник понедељак понеділок пт пятница пятніца сб сейсенбі сенбі серада середа ср среда
    сряда сс суббота субота събота сәрсенбі уторак чацвер четвер четверг четвртак четвъртък чт الأحد
    الأربعاء الاثنين الثلاثاء الجمعة الخميس السبت
    """
